// One network: try it, score a file with it, name it and take it away.

import { go } from "./address.js";
import { aliasCard, aliasHistory } from "./aliases.js";
import { read, showImage, url } from "./api.js";
import { curl } from "./curl.js";
import { deleteButton } from "./deleting.js";
import { card, h, heading, scroller } from "./dom.js";
import { downloads } from "./downloads.js";
import { fileStem, plural, shape } from "./format.js";
import { fullScreenButton } from "./plot.js";
import { scoreFileCard } from "./scorefile.js";
import { thresholdCard } from "./threshold.js";
import { tryRowCard } from "./tryrow.js";
import { attempt } from "./work.js";

const formats = [
  ["C", "c"], ["C header", "h"], ["C, int8", "c", "int8"], ["C, integers only", "c", "integer"],
  ["Go", "go"], ["ONNX", "onnx"], ["JSON", "json"], ["Graphviz", "dot"], ["SVG", "svg"],
];

/** @type {View} */
export async function networkView(signal, ref) {
  const call = { path: `/v1/networks/${ref}` };
  /** @type {Network} */
  const network = await read(call, signal);
  const { id, outputs, structure } = network;
  const name = decodeURIComponent(ref);
  const about = [outputs && `predicts ${outputs.map((output) => output.name).join(", ")}`, shape(structure), plural(structure.parameters, "parameter")];
  const { tried, scored, files, alias, diagram } = networkCards(network, { stem: name === id ? id : `${fileStem(name)}-${structure.parameters}`, key: id }, signal);
  return h("div", "stack",
    h("div", "stack tight",
      heading(name, about.filter(Boolean).join(" · "), name === id && deleteButton(call.path, id, "It cannot be brought back.", () => go("#/networks", { replace: true }))),
      curl(call)),
    h("div", "board", name !== id && await aliasHistory(ref, signal), tried, scored, thresholdCard(network, signal), files, alias, diagram));
}

/**
 * Makes the cards that any network has.
 * @param {Network} network
 * @param {{stem: string, key: string}} names of its files, and of the row that is tried
 * @param {AbortSignal} signal
 */
export function networkCards(network, { stem, key }, signal) {
  const path = `/v1/networks/${network.id}`;
  const files = formats.map(([label, format, precision]) =>
    ({ label, call: { path: url(path, { format, precision }), saveAs: `${stem}${precision ? `-${precision}` : ""}.${format}` } }));
  const [image, outlet] = [h("img", { alt: "The network's nodes and connections" }), h("div")];
  attempt(outlet, () => showImage(image, { path: url(path, { format: "svg" }) }, signal));
  /** @type {HTMLElement} */
  const diagram = h("figure", "card diagram", scroller("Diagram", image), outlet, h("footer", {}, fullScreenButton(() => diagram, "diagram")));
  return {
    tried: tryRowCard(network, key, signal),
    scored: network.inputs && scoreFileCard(network, signal),
    files: card("Download", h("small", {}, "C, Go, ONNX and JSON hold the whole network, its encoding included."), downloads(files)),
    alias: aliasCard(network),
    diagram,
  };
}
