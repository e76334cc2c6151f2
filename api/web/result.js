// What a job made. All of it describes the one network that is picked.

import { keepInAddress } from "./address.js";
import { read, readAll, url } from "./api.js";
import { curl } from "./curl.js";
import { bars, card, figures, fill, h, scroller, table } from "./dom.js";
import { bytes, count, duration, figure, fileStem, plural, title } from "./format.js";
import { networkCards } from "./network.js";
import { jobPlot, networkPlots } from "./plots.js";
import { stepNames } from "./progress.js";
import { breakdownCard, heldOut, rowsOf, scoreFigures } from "./scores.js";
import { thresholdCard, thresholdOf } from "./threshold.js";
import { attempt, latest } from "./work.js";

/** @type {Record<string, string>} */
const endings = { target_error: "reached the target error", patience: "stopped improving", budget: "reached the time limit", cancelled: "cancelled" };

/** @type {Panel} */
export function resultPanel(job, notices, signal, query) {
  const { result } = job;
  if (!result?.network) return [notices, job.progress.best_error !== null && jobPlot(job, "progress", signal)];
  const [summary, frontPlace, detail] = [h("div", "card wide stack"), h("div", "group"), h("div", "group")];
  const next = latest(signal);

  /** @param {FrontEntry} [entry] one other than the result */
  const show = (entry) => attempt(detail, async () => {
    const picked = next();
    const id = entry?.network ?? result.network ?? "";
    detail.inert = true; // nothing of the network before may be used meanwhile
    try {
      const own = entry ? entry.test : heldOut(result);
      /** @type {Score} */
      const score = own ?? await read({ path: url(`/v1/jobs/${job.id}/score`, { network: id }) }, picked);
      fill(summary, ...describe(job, result, score, entry));
      /** @type {Network} */
      const network = await read({ path: `/v1/networks/${id}` }, picked);
      const stem = `${fileStem(title(job))}-${network.structure.parameters}`;
      const { tried, scored, files, alias, diagram } = networkCards(network, { stem, key: job.id }, picked);
      /** @type {Child[]} */
      const views = [thresholdCard(network, picked, job), ...networkPlots(job, network, score, thresholdOf(network), picked)].filter(Boolean);
      const [first, last] = job.kind === "evolve" ? [[files], [alias]] : [[], [files, alias]]; // files stand beside the front
      fill(detail, ...first, ...views.toSpliced(2, 0, tried, scored), breakdownCard(job, score), !entry && importanceCard(result), diagram, ...last);
    } finally {
      detail.inert = picked.aborted;
    }
  });

  const path = `/v1/jobs/${job.id}/pareto`;
  const linked = query.get("network");
  if (!linked) show();
  attempt(frontPlace, async () => {
    /** @type {FrontEntry[]} */
    const front = job.kind === "evolve" ? await readAll(path, signal) : [];
    /** @param {string | null} id */
    const other = (id) => front.find(({ network }) => network === id && id !== result.network);
    if (linked) show(other(linked));
    if (front.length === 0) return;
    fill(frontPlace, card("Pick a network", frontTable(job, front, other(linked)?.network ?? result.network, (network) => {
      keepInAddress({ network });
      show(other(network));
    }), curl({ path })));
  });
  return [summary, notices, frontPlace, detail];
}

/** @param {Job} job @param {Result} result @param {Score} score @param {FrontEntry} [entry] */
function describe(job, result, score, entry) {
  const verdict = entry ? `You picked a network of ${plural(entry.parameters, "parameter")}. The job's own choice has ${count(result.parameters)}.` : result.verdict;
  return [
    verdict && h("p", "verdict", verdict),
    figures([
      ...scoreFigures(job, score).slice(0, 4),
      ["Parameters", count((entry ?? result).parameters), result.experts && !entry ? `in ${result.experts.length} experts and a gate` : "weights and biases"],
      ["Time", duration(result.seconds), endings[result.stopped_by] ?? (job.progress.step > 0 ? plural(job.progress.step, stepNames[job.kind].toLowerCase()) : undefined)],
    ]),
    h("small", {}, `Scored on ${rowsOf(job, score)}.`),
  ];
}

/** @param {Job} job @param {FrontEntry[]} front @param {string | undefined} chosen @param {(network: string) => void} pick */
function frontTable(job, front, chosen, pick) {
  const scores = front.map(({ test }) => test && scoreFigures(job, test)[0]);
  const rows = front.map(({ network, parameters, bytes: size, error }, i) => [
    h("label", {},
      h("input", { type: "radio", name: "network", checked: network === chosen, onchange: () => pick(network) }),
      count(parameters), network === job.result?.network && h("span", "tag succeeded", "result")),
    bytes(size), figure(error, 3), ...(scores[0] ? [scores[i]?.[1]] : []),
  ]);
  const list = scroller("Networks of the front", table(["Parameters", "Size in C", "Error", ...(scores[0] ? [scores[0][0]] : [])], rows));
  requestAnimationFrame(() => (list.scrollTop = (list.querySelector("tr:has(:checked)")?.getBoundingClientRect().top ?? 0) - list.getBoundingClientRect().top - list.clientHeight / 2));
  return list;
}

/** @param {Result} result */
function importanceCard({ importance }) {
  if (!importance?.length) return null;
  const most = Math.max(importance[0].increase, 1e-9);
  return card("What it relies on",
    h("small", {}, "How much its error grows when a column is shuffled."),
    bars(importance.slice(0, 10).map(({ column, increase }) => [column, Math.max(increase, 0) / most, Math.max(increase, 0).toFixed(3)])));
}
