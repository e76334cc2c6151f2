// The plots of a job, which the service draws.

import { download, showImage } from "./api.js";
import { curl } from "./curl.js";
import { action, attempt, fill, h, options, paced } from "./dom.js";
import { isActive } from "./format.js";
import { theme } from "./theme.js";

/**
 * Makes a card that shows a plot, and draws it again when its refresh method is called.
 * @param {{name: string, alt: string, path: string, query?: Record<string, string>, rest?: number}} plot
 * @param {AbortSignal} signal
 */
export function plotCard({ name, alt, path, query = {}, rest = 0 }, signal) {
  const [image, outlet, controls, command] = [h("img", { alt }), h("div"), h("div", "row"), curl()];
  /** @param {string} format @returns {Call} */
  const call = (format) => {
    const chosen = Array.from(controls.querySelectorAll("select"), (select) => [select.name, select.value]);
    const search = new URLSearchParams({ ...query, ...Object.fromEntries(chosen), format, theme: theme() });
    return { path: `${path}?${search}`, saveAs: `${name}.${format}` };
  };
  const refresh = paced(rest, () => attempt(outlet, async () => {
    command.show(call("svg"));
    await showImage(image, call("svg"), signal);
    fill(outlet);
  }));
  for (const format of ["svg", "png"]) {
    const save = action(format.toUpperCase(), "quiet", outlet, () => download(call(format)));
    save.ariaLabel = `Download the ${name} plot as ${format.toUpperCase()}`;
    controls.append(save);
  }
  controls.onchange = refresh;
  addEventListener("theme", refresh, { signal });
  refresh();
  const card = h("figure", "card plot stack tight", image, outlet, h("footer", {}, command, controls));
  return Object.assign(card, { refresh, controls });
}

const descriptions = {
  progress: "The error at each step",
  pareto: "The least error at each size of network",
  fit: "Predictions against actual values",
  boundary: "The network's answer across its inputs",
  gates: "The region that each expert owns",
};

/**
 * Makes the grid of a job's plots. Its update method adds those that have come to apply, and redraws the rest.
 * @param {Job} job
 * @param {AbortSignal} signal
 */
export function jobPlots(job, signal) {
  const grid = h("div", "group");
  /** @type {Map<string, ReturnType<plotCard>>} */
  const cards = new Map();
  const update = () => {
    for (const name of applicable(job)) {
      let card = cards.get(name);
      if (card) {
        card.refresh();
      } else {
        const rest = !isActive(job) ? 0 : name === "progress" ? 500 : 1500;
        card = plotCard({ name, alt: descriptions[name], path: `/v1/jobs/${job.id}/plots/${name}`, rest }, signal);
        cards.set(name, grid.appendChild(card));
      }
      if (name === "boundary" || name === "gates") card.controls.prepend(...axisMenus(job.result));
    }
  };
  return Object.assign(grid, { update });
}

/** @param {Job} job @returns {(keyof descriptions)[]} */
function applicable({ kind, status, progress, result }) {
  if (kind === "landscape") return [];
  const hasNetwork = Boolean(result?.network) || (status === "running" && progress.best_error !== null);
  const applies = {
    progress: progress.best_error !== null || status === "queued" || status === "running",
    boundary: hasNetwork,
    fit: hasNetwork,
    gates: hasNetwork && (kind === "modular" || Boolean(result?.experts)),
    pareto: hasNetwork && kind === "evolve",
  };
  return /** @type {(keyof descriptions)[]} */ (Object.keys(applies)).filter((name) => applies[name]);
}

/**
 * Makes the menus that choose a map's two columns, set to the service's own choice: the most important.
 * @param {Job["result"]} result
 */
function axisMenus(result) {
  const columns = result?.importance?.map(({ column }) => column) ?? [];
  if (columns.length < 3) return [];
  const menus = ["x", "y"].map((name, i) =>
    h("select", { name, ariaLabel: `Column on the ${name} axis` }, ...options(columns, columns[i])));
  for (const [menu, other] of [menus, menus.toReversed()]) {
    menu.onchange = () => {
      if (menu.value === other.value) other.selectedIndex = menu.selectedIndex === 0 ? 1 : 0;
    };
  }
  return menus;
}
