// The first view: a place to drop a file, and examples.

import { addressOf } from "./address.js";
import { url } from "./api.js";
import { curl } from "./curl.js";
import { card, h } from "./dom.js";
import { examples } from "./examples.js";
import { startJob, submission } from "./jobform.js";
import { uploadPanel } from "./upload.js";
import { action } from "./work.js";

/** @type {View} */
export async function startView(signal) {
  return h("div", "stack",
    h("header", "hero stack tight",
      h("h1", {}, "From a table to a tiny neural network"),
      h("p", "muted", "Choose the column to predict. Netbreed breeds the smallest network that does it well, and hands it back as C, Go, ONNX or JSON.")),
    uploadPanel(signal),
    h("h2", {}, "Or run an example"),
    h("div", "examples", ...examples.map((example) => exampleCard(example, signal)),
      card("Your own patterns", h("p", "muted", "Type inputs and targets, and choose the nodes, the rate and the seed."),
        h("div", "row", h("a", { className: "button", href: "#/patterns" }, "Type patterns")))));
}

/** @param {typeof examples[number]} example @param {AbortSignal} signal */
function exampleCard({ about, spec }, signal) {
  const outlet = h("div");
  const run = Object.assign(action("Run", "", outlet, () => startJob(spec, signal)), { ariaLabel: `Run ${spec.name}` });
  const href = url(spec.data.target ? addressOf(spec.data.dataset) : "#/patterns", { example: spec.name });
  const change = h("a", { className: "button quiet", href, ariaLabel: `Change ${spec.name}` }, "Change");
  return card(spec.name, h("p", "muted", about), h("div", "row", run, change), outlet, curl(submission(spec)));
}
