// Which plots a job has.

import { h } from "./dom.js";
import { fileStem, title } from "./format.js";
import { menu, plain } from "./menu.js";
import { plotCard } from "./plot.js";

const descriptions = {
  progress: "The error at each step",
  pareto: "The least error at each size of network",
  fit: "Predictions against actual values",
  roc: "Recall against the false positive rate",
  precision_recall: "Precision against recall",
  boundary: "The network's answer across its inputs",
  gates: "The region that each expert owns",
};

/**
 * @param {Job} job
 * @param {keyof descriptions} name
 * @param {AbortSignal} signal
 * @param {{query?: () => Query, menus?: Child[], rest?: number}} [more]
 */
export const jobPlot = (job, name, signal, more) =>
  plotCard({ name, alt: descriptions[name], path: `/v1/jobs/${job.id}/plots/${name}`, stem: fileStem(title(job)), ...more }, signal);

/**
 * Makes the plots of a job that has yet to end. Its update method adds those that have come to apply, and redraws the rest.
 * @param {Job} job
 * @param {AbortSignal} signal
 */
export function livePlots(job, signal) {
  const grid = h("div", "group");
  /** @type {(keyof descriptions)[]} */
  const names = ["progress", "fit", "boundary"];
  if (job.kind === "modular") names.push("gates");
  if (job.kind === "evolve") names.push("pareto");
  /** @type {ReturnType<jobPlot>[]} */
  let cards = [];
  const update = () => {
    for (const card of cards) card.refresh();
    if (cards.length > 0 || job.kind === "landscape" || job.progress.best_error === null) return;
    cards = names.map((name) => jobPlot(job, name, signal, { rest: name === "progress" ? 500 : 1500 }));
    grid.append(...cards);
  };
  return Object.assign(grid, { update });
}

/**
 * Makes the plots of one of a job's networks.
 * @param {Job} job
 * @param {Network} network
 * @param {Score} score
 * @param {State<number | null>} threshold
 * @param {AbortSignal} signal
 */
export function networkPlots(job, network, score, threshold, signal) {
  /** @param {keyof descriptions} name @param {() => Query} [more] */
  const plot = (name, more) => {
    /** @type {Query} */
    const chosen = { network: network.id };
    const maps = name === "boundary" || name === "gates";
    const menus = [...(maps ? axisMenus(job, network, chosen) : []), name !== "gates" && name !== "pareto" && targetMenu(network, chosen)];
    return jobPlot(job, name, signal, { query: () => ({ ...chosen, ...more?.() }), menus });
  };
  const fit = plot("fit", () => ({ threshold: threshold.get() }));
  threshold.watch(fit.refresh, signal);
  const ranks = score.auc !== undefined;
  return [
    fit, plot("boundary"), Boolean(network.structure.experts) && plot("gates"), ranks && plot("roc"), ranks && plot("precision_recall"),
    job.kind === "evolve" && plot("pareto"), jobPlot(job, "progress", signal),
  ];
}

/**
 * Makes the menus that choose a map's two inputs, set to the service's own choice: the most important.
 * @param {Job} job
 * @param {Network} network
 * @param {Query} chosen
 */
function axisMenus({ result }, { inputs, structure }, chosen) {
  const all = new Set(inputs?.map(({ name }) => name) ?? Array.from({ length: structure.inputs }, (_, i) => `x${i + 1}`));
  const names = [...new Set([...(result?.importance ?? []).map(({ column }) => column).filter((name) => all.has(name)), ...all])];
  if (names.length < 3) return [];
  [chosen.x, chosen.y] = names;
  /** @param {string} axis @param {string} other @returns {HTMLSelectElement} */
  const axisMenu = (axis, other) => menu(plain(names), String(chosen[axis]), (name) => {
    const swapped = name === chosen[other];
    Object.assign(chosen, swapped && { [other]: chosen[axis] }, { [axis]: name });
    if (swapped) menus[other].replaceWith((menus[other] = axisMenu(other, axis)));
  }, { ariaLabel: `Input on the ${axis} axis` });
  /** @type {Record<string, HTMLSelectElement>} */
  const menus = { x: axisMenu("x", "y"), y: axisMenu("y", "x") };
  return [menus.x, menus.y];
}

/** @param {Network} network @param {Query} chosen */
function targetMenu({ outputs = [] }, chosen) {
  return outputs.length > 1 && menu(plain(outputs.map(({ name }) => name)), outputs[0].name, (name) => (chosen.target = name), { ariaLabel: "Target" });
}
