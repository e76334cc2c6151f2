// The networks that a job made: pick one, see it, try it and take it away.

import { read, readAll, showImage } from "./api.js";
import { curl } from "./curl.js";
import { attempt, bars, card, fill, h, paced, table } from "./dom.js";
import { downloads } from "./downloads.js";
import { bytes, count, figure } from "./format.js";
import { tryRow } from "./tryrow.js";

const formats = [
  ["C", "format=c", "c"],
  ["C, int8", "format=c&precision=int8", "c"],
  ["Go", "format=go", "go"],
  ["ONNX", "format=onnx", "onnx"],
  ["JSON", "format=json", "json"],
  ["Graphviz", "format=dot", "dot"],
  ["SVG", "format=svg", "svg"],
];

/** @param {Job} job @param {AbortSignal} signal */
export async function networkPanel({ id, kind, result }, signal) {
  if (!result?.network) return null;
  const path = `/v1/jobs/${id}/pareto`;
  /** @type {FrontEntry[]} */
  const front = kind === "evolve" ? await readAll(path, signal) : [];
  const detail = h("div", "group");
  /** @type {Map<string, string>} what the user typed, which carries over from one network to the next */
  const row = new Map();
  let chosen = result.network;
  const importance = importanceCard(result);
  const show = paced(0, () => attempt(detail, async () => {
    const { drawing, trial, files } = await networkCards(chosen, row, signal);
    fill(detail, drawing, trial, importance, files);
  }));
  show();

  const rows = front.map((entry) => [
    h("label", {},
      h("input", { type: "radio", name: "network", checked: entry.network === chosen, onchange() {
        chosen = entry.network;
        show();
      } }),
      count(entry.parameters),
      entry.network === result.network && h("span", "tag succeeded", "result")),
    bytes(entry.bytes),
    figure(entry.error, 4),
  ]);
  return h("div", "group",
    rows.length > 0 && card("Pick a network from the front", h("div", "scroll", table(["Parameters", "Size in C", "Error"], rows)), curl({ path })),
    detail);
}

/** @param {Result} result */
function importanceCard({ importance }) {
  if (!importance?.length) return null;
  const most = Math.max(importance[0].increase, 1e-9);
  return card("What the result relies on",
    h("small", {}, "How much its error grows when a column is shuffled."),
    bars(importance.slice(0, 10).map(({ column, increase }) => [column, Math.max(increase, 0) / most, Math.max(increase, 0).toFixed(3)])));
}

/** @param {string} id @param {Map<string, string>} row @param {AbortSignal} signal */
async function networkCards(id, row, signal) {
  const path = `/v1/networks/${id}`;
  const diagram = h("img", { className: "diagram", alt: "The network's nodes and connections" });
  /** @type {[Network, void]} */
  const [network] = await Promise.all([read({ path }, signal), showImage(diagram, { path: `${path}?format=svg` }, signal)]);
  const files = formats.map(([label, query, extension]) => ({ label, call: { path: `${path}?${query}`, saveAs: `network.${extension}` } }));
  return {
    drawing: h("figure", "card", diagram),
    trial: card("Try a row", tryRow(network, row, signal)),
    files: card("Download", h("small", {}, "C, Go, ONNX and JSON hold the whole network, its encoding included."), downloads(files)),
  };
}
