// The first view: a place to drop a file, examples, and the tables already there.

import { read } from "./api.js";
import { curl } from "./curl.js";
import { action, card, h, table } from "./dom.js";
import { examples } from "./examples.js";
import { count } from "./format.js";
import { startJob, submission } from "./job.js";
import { dropZone } from "./upload.js";

/** @param {AbortSignal} signal */
export async function startView(signal) {
  const call = { path: "/v1/datasets?limit=20" };
  /** @type {List<Dataset>} */
  const { items } = await read(call, signal);
  const rows = items.filter(({ patterns }) => !patterns).map(({ id, name, rows, columns }) =>
    [h("a", { href: `#/datasets/${id}` }, name || id), count(rows), count(columns.length)]);
  return h("div", "stack",
    h("header", "hero stack tight",
      h("h1", {}, "From a table to a tiny neural network"),
      h("p", "muted", "Choose the column to predict. Netbreed breeds the smallest network that does it well, and hands it back as C, Go, ONNX or JSON.")),
    dropZone(signal),
    h("h2", {}, "Or run an example"),
    h("div", "examples", ...examples.map(exampleCard)),
    rows.length > 0 && card("Tables", h("div", "scroll", table(["Name", "Rows", "Columns"], rows)), curl(call)));
}

/** @param {typeof examples[number]} example */
function exampleCard({ about, spec }) {
  const outlet = h("div");
  const run = action("Run", "", outlet, () => startJob(spec));
  run.ariaLabel = `Run ${spec.name}`;
  return card(spec.name, h("p", "muted", about), run, outlet, curl(submission(spec)));
}
