// What a landscape job found.

import { read, url } from "./api.js";
import { figures, fill, folded, h, scroller, table, wideCard } from "./dom.js";
import { downloads } from "./downloads.js";
import { figure, fileStem, title } from "./format.js";
import { formula } from "./formula.js";
import { fullScreenButton, plotCard } from "./plot.js";
import { attempt } from "./work.js";

/** @param {Job} job @param {AbortSignal} signal */
export function landscapePlots(job, signal) {
  const plot = { path: `/v1/jobs/${job.id}/landscape`, stem: fileStem(title(job)) };
  if (!job.spec.landscape?.y) return [plotCard({ ...plot, name: "curve", alt: "The landscape's curve" }, signal)];
  return ["contour", "surface"].map((view) => plotCard({ ...plot, name: view, alt: `The landscape's ${view}`, query: () => ({ view }) }, signal));
}

/** @type {Panel} */
export function landscapePanel(job, notices, signal) {
  if (!job.result) return [notices];
  const path = `/v1/jobs/${job.id}/landscape`;
  const [summary, closedForm] = [h("div", "card wide stack"), h("div", "group")];
  attempt(summary, async () => {
    /** @type {Landscape} */
    const landscape = await read({ path: url(path, { format: "summary" }) }, signal);
    fill(summary, job.result?.verdict && h("p", "verdict", inAxisNames(job, job.result.verdict)), minimumFigures(landscape));
    fill(closedForm, formulaCard(job, landscape));
  });
  const files = [["CSV", "csv"], ["JSON", "json"], ["gnuplot", "gnuplot"]].map(([label, format]) =>
    ({ label, call: { path: url(path, { format }), saveAs: `${fileStem(title(job))}.${format}` } }));
  return [summary, notices, ...landscapePlots(job, signal), closedForm, wideCard("Download the grid", downloads(files))];
}

/** @param {Job} job @param {string} text in x and y, each of which becomes the first weight that it moves */
const inAxisNames = ({ spec }, text) => text.replace(/\b[xy]\b/g, (axis) => spec.landscape?.[axis === "x" ? "x" : "y"]?.weights?.[0] ?? axis);

/** @param {Landscape} landscape */
function minimumFigures({ minimum, x_label: xLabel, y_label: yLabel }) {
  if (!minimum) return h("p", "muted", "No minimum was found.");
  /** @type {Figure[]} */
  const place = [[`at ${xLabel}`, figure(minimum.x, 4)]];
  if (yLabel) place.push([`at ${yLabel}`, figure(minimum.y, 4)]);
  return figures([["Lowest error", figure(minimum.error, 4)], ...place]);
}

/** @param {Job} job @param {Landscape} landscape */
function formulaCard(job, { expression, x_label: xLabel, y_label: yLabel }) {
  if (!expression) return wideCard("Formula", h("p", "muted", "This landscape has no formula that is short enough to read."));
  const { y, fixed } = job.spec.landscape ?? {};
  const plain = inAxisNames(job, `E(${y ? "x, y" : "x"}) = ${expression.plain}`);
  const conditions = [xLabel, yLabel, ...Object.entries(fixed ?? {}).map((pair) => pair.join(" = "))].filter((text) => text?.includes("="));
  const { terms = [], inputs, targets } = expression;
  const rows = terms.map((term, i) => [inputs && targets ? `${inputs[i].join(" ")} → ${targets[i].join(" ")}` : String(i + 1), formula(term)]);
  /** @type {HTMLElement} */
  const element = wideCard("Formula",
    scroller("Formula", formula(plain)),
    conditions.length > 0 && formula(`where ${conditions.join(" and ")}`),
    rows.length > 0 && scroller("Terms", table(["Pattern", "Its squared error"], rows)),
    h("div", "row", h("div", "grow", folded("As text", () => h("pre", { tabIndex: 0 }, plain))), fullScreenButton(() => element, "formula")));
  element.classList.add("formulas");
  return element;
}
