// A form with one field for each of a network's inputs, and the network's answer.

import { read } from "./api.js";
import { curl } from "./curl.js";
import { attempt, bars, field, fill, h, options, paced } from "./dom.js";
import { figure, percent } from "./format.js";

const mostBars = 4;

/**
 * @param {Network} network
 * @param {Map<string, string>} typed the values that the user entered, by column
 * @param {AbortSignal} signal
 */
export function tryRow(network, typed, signal) {
  const inputs = network.inputs ?? Array.from({ length: network.structure.inputs }, (_, i) => ({ name: `x${i + 1}`, type: "number" }));
  const controls = inputs.map((input) => {
    const control = controlFor(input);
    control.value = typed.get(input.name) ?? control.value;
    control.oninput = () => typed.set(input.name, control.value);
    return control;
  });
  const answer = h("div", { className: "stack tight", role: "status" });
  const command = curl();
  const predict = paced(100, () => attempt(answer, async () => {
    const cells = controls.map(({ type, value }) => (value === "" ? null : type === "number" ? Number(value) : value));
    const json = network.inputs
      ? { rows: [Object.fromEntries(inputs.map(({ name }, i) => [name, cells[i]]))] }
      : { inputs: [cells.map(Number)] };
    /** @type {Call} */
    const call = { method: "POST", path: `/v1/networks/${network.id}/predict`, json };
    command.show(call);
    fill(answer, ...describe(network, await read(call, signal)));
  }));
  predict();
  return h("div", { className: "stack", oninput: predict },
    h("div", "fields scroll inputs", ...inputs.map(({ name }, i) => field(name, controls[i]))), answer, command);
}

/** @param {NetworkInput} input */
function controlFor({ type, categories = [], origin, fill: typical = 0, offset = 0 }) {
  if (type === "category") return h("select", {}, ...options(categories), new Option("(missing)", ""));
  if (type === "date") {
    const day = new Date(Date.parse(origin ?? "1970-01-01") + typical * 86_400_000);
    return h("input", { type: "date", value: day.toISOString().slice(0, 10) });
  }
  if (type === "time") {
    const parts = [Math.floor(typical / 3600), Math.floor(typical / 60) % 60, Math.floor(typical) % 60];
    return h("input", { type: "text", value: parts.map((part) => String(part).padStart(2, "0")).join(":") });
  }
  return h("input", { type: "number", step: "any", value: String(offset + Number(typical.toPrecision(5))) });
}

/** @param {Network} network @param {Prediction} prediction */
function describe({ outputs }, { outputs: raw, predictions, probabilities, gates }) {
  const first = predictions?.[0];
  const values = outputs?.map(({ name }) => (typeof first === "object" ? first[name] : first)) ?? raw?.[0] ?? [];
  const lines = values.slice(0, 20).map((value, i) => h("p", "answer",
    h("small", {}, `${outputs?.[i].name ?? (values.length > 1 ? `y${i + 1}` : "output")} `),
    typeof value === "number" ? figure(value, 5) : value));
  /** @param {[string, number][]} shares */
  const likeliest = (shares) =>
    bars(shares.toSorted((a, b) => b[1] - a[1]).slice(0, mostBars).map(([name, share]) => [name, share, percent(share)]));
  return [
    ...lines,
    probabilities && likeliest(Object.entries(probabilities[0])),
    gates && likeliest(gates[0].map((gate, i) => [`expert ${i}`, gate])),
  ];
}
