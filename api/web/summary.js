// The headline figures of a job.

import { h } from "./dom.js";
import { count, duration, figure, isActive, percent, rounded } from "./format.js";

/** @typedef {[label: string, value: string, note?: string]} Figure */

const units = { evolve: "Generation", backprop: "Epoch", modular: "Epoch", landscape: "Step" };

/** @type {Record<string, string>} */
const endings = {
  epochs: "ran every epoch",
  generations: "ran every generation",
  target_error: "reached the target error",
  patience: "stopped improving",
  budget: "reached the time limit",
};

/** @param {Figure[]} list */
export function figures(list) {
  return h("dl", "figures", ...list.map(([label, value, note]) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, value, note && h("small", {}, note)))));
}

/** @param {Job} job @returns {Child[]} */
export function summary(job) {
  const { step, steps, best_error: best } = job.progress;
  const { result } = job;
  if (isActive(job)) {
    return [
      figures([[units[job.kind], count(step), steps > 0 ? `of at most ${count(steps)}` : "waiting to start"], ["Best error", figure(best)]]),
      h("progress", { ariaLabel: "Progress", ...(step > 0 && { value: step / steps }) }),
    ];
  }
  if (!result?.network || job.kind === "landscape") return [];
  return [figures([
    ...scores(result),
    ["Parameters", count(result.parameters), result.experts ? `in ${result.experts.length} experts and a gate` : "weights and biases"],
    [`${units[job.kind]}s`, count(step), endings[result.stopped_by] ?? result.stopped_by],
    ["Time", duration(result.seconds), `${rounded(result.rows_trained)} rows trained`],
  ])];
}

/** @param {Result} result @returns {Figure[]} the most telling scores, on the rows that steered least */
function scores({ test, validation, train, baseline }) {
  const score = test ?? validation ?? train;
  if (!score) return [];
  if (!baseline) {
    /** @type {Figure} */
    const error = ["Error", figure(score.error), "total sum of squares"];
    if (score.error_rate === undefined) return [error];
    return [["Patterns right", `${count(Math.round(score.rows * (1 - score.error_rate)))} of ${count(score.rows)}`], error];
  }
  const where = `on ${count(score.rows)} ${test ? "test" : validation ? "validation" : "training"} rows`;
  if (score.error_rate !== undefined) {
    return [["Accuracy", percent(1 - score.error_rate), where], ["Baseline", percent(1 - (baseline.error_rate ?? 0)), "the commonest class"]];
  }
  return [["R²", score.r2?.toFixed(3) ?? "–", where], ["RMSE", figure(score.rmse), `${figure(baseline.rmse)} by the mean`]];
}
