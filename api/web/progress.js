// How far a job has come, and for how long it has run.

import { figures, fill, h } from "./dom.js";
import { count, figure } from "./format.js";

export const stepNames = { evolve: "Generation", backprop: "Epoch", modular: "Epoch", landscape: "Step" };

/** @type {Record<string, string>} */
const stages = {
  breeding: "trying many networks",
  blending: "combining the best",
  distilling: "teaching small networks",
  refitting: "learning from all rows",
};

const onlyStages = { evolve: "breeding", backprop: "training", modular: "training", landscape: "mapping" };

/**
 * Makes the card. Its clock runs by itself, as news may be minutes apart.
 * @param {Job} job
 * @param {number} now when job was fetched, by the service's clock
 * @param {AbortSignal} signal
 */
export function progressCard(job, now, signal) {
  const [numbers, bar] = [h("div"), h("progress", { ariaLabel: "Progress" })];
  const limit = job.spec.budget?.seconds;
  let started = job.status === "running" ? performance.now() - Math.max(now - Date.parse(job.started_at ?? ""), 1000 * job.progress.seconds) : undefined;
  const update = () => {
    const { step, steps, best_error: best } = job.progress;
    if (job.status === "queued") return void fill(numbers, figures([["Stage", "waiting", "other jobs come first"]]));
    const seconds = (performance.now() - (started ??= performance.now())) / 1000;
    const stage = job.progress.stage || (best === null && step === 0 ? "starting" : onlyStages[job.kind]);
    const stepping = steps > 0 && stage === onlyStages[job.kind];
    /** @type {Figure[]} */
    const steady = [["Stage", stage, stages[stage]], ["Time", clock(seconds), limit ? `of about ${clock(limit)}` : undefined], ["Best error", figure(best)]];
    fill(numbers, figures(stepping ? [...steady, [stepNames[job.kind], count(step), `of at most ${count(steps)}`]] : steady));
    const done = Math.max(limit ? seconds / limit : 0, job.progress.stage || !stepping ? 0 : step / steps);
    if (done > 0) bar.value = done;
  };
  const timer = setInterval(update, 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
  return Object.assign(h("div", "card wide stack", numbers, bar), { update });
}

/** @param {number} seconds */
const clock = (seconds) => `${Math.floor(Math.round(seconds) / 60)}:${String(Math.round(seconds) % 60).padStart(2, "0")}`;
