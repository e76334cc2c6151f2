// Jobs side by side: their scores, the settings in which they differ, and their plots.

import { read } from "./api.js";
import { curl } from "./curl.js";
import { h, heading, link, scroller, table, tag, warning } from "./dom.js";
import { count, duration, title } from "./format.js";
import { landscapePlots } from "./landscape.js";
import { jobPlot } from "./plots.js";
import { heldOut, rowsOf, scoreFigures } from "./scores.js";
import { brief } from "./settings.js";
import { flatten } from "./spec.js";

/** @type {View} */
export async function compareView(signal, _, query) {
  const calls = query.getAll("job").map((id) => ({ path: `/v1/jobs/${encodeURIComponent(id)}` }));
  /** @type {Job[]} */
  const jobs = await Promise.all(calls.map((call) => read(call, signal)));
  const settings = jobs.map(({ spec }) => flatten(spec));
  const differing = [...new Set(settings.flatMap(Object.keys))].filter((path) =>
    path !== "name" && new Set(settings.map((one) => JSON.stringify(one[path]))).size > 1);
  const outcomes = jobs.map(outcome);
  const otherRows = jobs.some(({ spec }) => spec.data?.target) && differing.some((path) => /^(seed|data\.(dataset|target|test|time|group|split))$/.test(path));

  const rows = [
    ...[...new Set(outcomes.flatMap((one) => [...one.keys()]))].map((label) => [label, ...outcomes.map((one) => one.get(label) ?? "–")]),
    ...differing.map((path) => [h("code", {}, path), ...settings.map((one) => brief(one[path]) || "–")]),
  ];
  /** @param {Job} job */
  const plots = (job) => {
    if (!job.result) return [];
    if (job.kind === "landscape") return landscapePlots(job, signal).slice(0, 1);
    return job.result.network ? [jobPlot(job, "progress", signal), jobPlot(job, job.spec.data?.target ? "fit" : "boundary", signal)] : [];
  };
  return h("div", "stack",
    heading("Comparison", differing.length > 0 ? "Only the settings that differ are listed." : "These jobs have the same settings.",
      h("a", { className: "button", href: "#/jobs" }, "Choose jobs")),
    otherRows && warning("These jobs were not scored on the same rows, so a small difference may be chance."),
    h("div", "card stack tight", scroller("Comparison", table(["", ...jobs.map((job, i) => link(job.id, `${i + 1}. ${title(job)}`))], rows, "comparison")), curl(...calls)),
    h("div", "abreast", ...jobs.map((job, i) => h("div", "stack tight", h("h2", {}, `${i + 1}. ${title(job)}`), ...plots(job)))));
}

/** @param {Job} job */
function outcome(job) {
  const { result } = job;
  const score = heldOut(result);
  /** @type {Map<string, Child>} */
  const cells = new Map([["Status", tag(job.status)]]);
  if (score) {
    for (const [label, value] of scoreFigures(job, score)) cells.set(label, value);
    cells.set("Scored on", rowsOf(job, score));
  }
  if (result?.verdict && !score) cells.set("Verdict", result.verdict);
  if (result) cells.set("Parameters", count(result.parameters)).set("Time", duration(result.seconds));
  return cells;
}
