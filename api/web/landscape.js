// What a landscape job found.

import { read } from "./api.js";
import { card, h } from "./dom.js";
import { downloads } from "./downloads.js";
import { figure } from "./format.js";
import { plotCard } from "./plots.js";
import { figures } from "./summary.js";

/** The minimum and the formula come with the grid, which beyond this is too much to fetch for them. */
const mostPoints = 1_100_000;

/** @param {Job} job @param {AbortSignal} signal */
export async function landscapePanel({ id, spec }, signal) {
  const path = `/v1/jobs/${id}/landscape`;
  const { x, y } = spec.landscape ?? {};
  /** @type {Landscape | null} */
  const landscape = (x?.steps ?? 1) * (y?.steps ?? 1) <= mostPoints ? await read({ path }, signal) : null;
  const plots = y
    ? ["contour", "surface"].map((view) => plotCard({ name: view, alt: `The landscape's ${view}`, path, query: { view } }, signal))
    : [plotCard({ name: "curve", alt: "The landscape's curve", path }, signal)];
  const files = [["CSV", "csv"], ["JSON", "json"], ["gnuplot", "gnuplot"]].map(([label, format]) =>
    ({ label, call: { path: `${path}?format=${format}`, saveAs: `landscape.${format}` } }));
  const { expression } = landscape ?? {};
  return h("div", "group",
    landscape && minimumCard(landscape),
    ...plots,
    expression && card("Closed form",
      h("pre", { tabIndex: 0 }, expression.plain),
      expression.terms && h("h3", {}, "Each pattern's squared error"),
      expression.terms && h("pre", { tabIndex: 0 }, expression.terms.join("\n"))),
    card("Download the grid", downloads(files)));
}

/** @param {Landscape} landscape */
function minimumCard({ minimum, x_label: xLabel, y_label: yLabel }) {
  if (!minimum) return null;
  /** @type {[string, string][]} */
  const place = [[`at ${xLabel}`, figure(minimum.x, 4)]];
  if (yLabel) place.push([`at ${yLabel}`, figure(minimum.y, 4)]);
  return h("div", "card wide", figures([["Lowest error", figure(minimum.error, 4)], ...place]));
}
