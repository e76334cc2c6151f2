// A network's answer for one row, and why it gave it.

import { bars, h, warning } from "./dom.js";
import { figure, percent } from "./format.js";

const mostBars = 5;

/** @param {Network} network @returns what its predictions can have added */
export function extrasOf({ outputs, calibration }) {
  const heldOut = calibration?.scores.length ?? 0;
  return { explain: outputs?.length === 1 || undefined, interval: [0.9, 0.8].find((level) => level <= heldOut / (heldOut + 1)) };
}

/** @param {Network} network @param {Prediction} prediction */
export function describeAnswer(network, prediction) {
  const { outputs: raw, predictions, probabilities, gates, intervals, warnings = [] } = prediction;
  const { outputs } = network;
  const first = predictions?.[0];
  const values = outputs?.map(({ name }) => (typeof first === "object" ? first[name] : first)) ?? raw?.[0] ?? [];
  const lines = values.slice(0, 20).map((value, i) => h("p", "answer",
    h("small", {}, `${outputs?.[i].name ?? (values.length > 1 ? `y${i + 1}` : "output")} `),
    typeof value !== "number" ? value : outputs?.[i].labels ? percent(value) : figure(value, 5),
    intervals && h("small", {}, ` ${100 * (extrasOf(network).interval ?? 0)}% interval: ${intervals[0].map((end) => figure(end, 4)).join(" to ")}`)));
  /** @param {[string, number][]} shares */
  const likeliest = (shares) => bars(shares.toSorted((a, b) => b[1] - a[1]).slice(0, mostBars).map(([name, share]) => [name, share, percent(share)]));
  return [
    ...lines,
    probabilities && likeliest(Object.entries(probabilities[0])),
    gates && likeliest(gates[0].map((gate, i) => [`expert ${i}`, gate])),
    ...explanation(prediction),
    ...warnings.map((text) => warning(text)),
  ];
}

/** @param {Prediction} prediction */
function explanation({ contributions, base, probabilities, predictions }) {
  if (!contributions) return [];
  const shares = Object.entries(contributions[0]).sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, mostBars);
  const largest = Math.abs(shares[0]?.[1]) || 1;
  const [show, start] = [probabilities ? percent : figure, [base].flat()[0]];
  return [
    h("h3", {}, "Why"),
    h("small", {}, `An average row gets ${show(start)}${probabilities ? ` for ${predictions?.[0]}` : ""}. These columns move it most:`),
    bars(shares.map(([name, share]) => [name, share / largest, `${share < 0 ? "−" : "+"}${show(Math.abs(share))}`])),
  ];
}
