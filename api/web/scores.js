// The metrics that suit a job's task.

import { card, h, scroller, table } from "./dom.js";
import { count, figure, percent, plural } from "./format.js";

/** @param {number} value */
const fixed = (value) => value.toLocaleString("en", { minimumFractionDigits: 3, signDisplay: "negative" });

/** @type {Record<string, [label: string, show: (value: number) => string]>} by their fields in a score, the most telling first */
const metrics = {
  error_rate: ["Accuracy", (rate) => percent(1 - rate)],
  auc: ["AUC", fixed],
  f1: ["F1", fixed],
  balanced_accuracy: ["Balanced accuracy", percent],
  r2: ["R²", fixed],
  rmse: ["RMSE", figure],
  mae: ["MAE", figure],
  rmsle: ["RMSLE", figure],
  poisson: ["Poisson deviance", figure],
  average_precision: ["Average precision", fixed],
  log_loss: ["Log loss", figure],
};

/** @param {Score} score @param {string} name */
const valueOf = (score, name) => /** @type {Record<string, number | undefined>} */ (/** @type {unknown} */ (score))[name];

/** @param {Result | null | undefined} result @returns its score on the rows that steered it least */
export const heldOut = (result) => result?.test ?? result?.validation ?? result?.train;

/** @param {Job} job @param {Score} score @returns {string} the rows that it was taken on */
export function rowsOf({ spec, result }, { rows }) {
  return plural(rows, !spec.data?.target ? "pattern" : result?.test ? "test row" : result?.validation ? "validation row" : "training row");
}

/** @param {Job} job @param {Score} score @returns {Figure[]} with the job's own metric first */
export function scoreFigures({ spec, result }, score) {
  if (!spec.data?.target) {
    /** @type {Figure} */
    const error = ["Error", figure(score.error), "total sum of squares"];
    return score.error_rate === undefined ? [error] : [["Patterns right", `${count(Math.round(score.rows * (1 - score.error_rate)))} of ${count(score.rows)}`], error];
  }
  return [...new Set([spec.data.metric ?? "", ...Object.keys(metrics)])].flatMap((name) => {
    const [value, guess] = [valueOf(score, name), result?.baseline && valueOf(result.baseline, name)];
    if (!metrics[name] || value === undefined) return [];
    const [label, show] = metrics[name];
    return [/** @type {Figure} */ ([label, show(value), guess === undefined ? undefined : `${show(guess)} by guessing`])];
  });
}

/** @param {Job} job @returns its one most telling score, or "" */
export function headline(job) {
  if (job.kind === "landscape") return job.result ? `Lowest error ${figure(job.progress.best_error)}` : "";
  const score = heldOut(job.result);
  return score ? scoreFigures(job, score)[0].slice(0, 2).join(" ") : "";
}

/** Makes a card of the scores of each class, or of each of several targets. @param {Job} job @param {Score} score */
export function breakdownCard(job, { per_class: classes, per_target: targets }) {
  if (targets) {
    const rows = Object.entries(targets).map(([name, score]) => ({ name, figures: scoreFigures(job, score).slice(0, 3) }));
    const headings = rows[0].figures.map(([label]) => label);
    const cells = rows.map(({ name, figures }) => [name, ...headings.map((heading) => figures.find(([label]) => label === heading)?.[1] ?? "–")]);
    return card("Each target", scroller("Scores of the targets", table(["Target", ...headings], cells)));
  }
  if (!classes) return null;
  const rows = Object.entries(classes).map(([name, { rows, precision, recall }]) => [name, count(rows), percent(precision), percent(recall)]);
  return card("Each class",
    h("small", {}, "Precision is how often that answer is right. Recall is how much of the class is found."),
    scroller("Scores of the classes", table(["Class", "Rows", "Precision", "Recall"], rows)));
}
