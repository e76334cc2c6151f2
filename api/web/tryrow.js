// A form with one field for each column that a network reads, and the network's answer.

import { describeAnswer, extrasOf } from "./answer.js";
import { read, url } from "./api.js";
import { curl } from "./curl.js";
import { card, field, fill, h } from "./dom.js";
import { columnPages } from "./lists.js";
import { menu, plain } from "./menu.js";
import { rowFields } from "./rowfields.js";
import { state } from "./state.js";
import { thresholdOf } from "./threshold.js";
import { parseNumber } from "./typed.js";
import { attempt, paced } from "./work.js";

/** Explaining takes time in the square of the columns, so with more the answer is shown first. */
const mostExplainedAtOnce = 500;

/**
 * @param {Network} network
 * @param {string} key under which the typed values carry over from one network to the next
 * @param {AbortSignal} signal
 */
export function tryRowCard(network, key, signal) {
  const fields = rowFields(network);
  const typed = state(`row:${key}`, /** @type {[name: string, text: string][]} */ ([]));
  const threshold = thresholdOf(network);
  const [answer, command] = [h("div", { className: "stack tight", role: "status" }), curl()];

  const predict = paced(100, () => attempt(answer, async () => {
    const texts = new Map(typed.get());
    const cells = fields.map((f) => cell(f, texts.get(f.name) ?? f.typical, Boolean(network.inputs)));
    const json = network.inputs ? { rows: [Object.fromEntries(fields.map(({ name }, i) => [name, cells[i]]))] } : { inputs: [cells] };
    /** @param {Query} extras */
    const ask = async (extras) => {
      /** @type {Call} */
      const call = { method: "POST", path: url(`/v1/networks/${network.id}/predict`, { threshold: threshold.get(), ...extras }), json };
      command.show(call);
      fill(answer, ...describeAnswer(network, await read(call, signal)));
    };
    const extras = extrasOf(network);
    if (extras.explain && fields.length > mostExplainedAtOnce) await ask({ ...extras, explain: undefined });
    await ask(extras);
  }));
  typed.watch(predict, signal);
  threshold.watch(predict, signal);
  predict();

  /** @param {RowField} f */
  const control = ({ name, type, categories, typical }) => {
    const value = new Map(typed.get()).get(name) ?? typical;
    /** @param {string} text */
    const set = (text) => typed.set([...new Map(typed.get()).set(name, text)]);
    if (categories) return menu([...plain(categories), ["", "(missing)"]], value, set, { name });
    const input = h("input", { name, value, placeholder: network.inputs ? "missing" : "", autocomplete: "off", className: type, oninput: () => set(input.value) });
    return input;
  };
  return card("Try a row",
    network.inputs?.[0].window && h("small", {}, "This network reads a window of rows, and one row has none before it. Score a file to see it at work."),
    columnPages(fields, 12, (page) => h("div", "fields", ...page.map((f) => field(f.name, control(f))))), answer, command);
}

/** @param {RowField} f @param {string} text @param {boolean} mayBeMissing */
function cell({ name, type }, text, mayBeMissing) {
  if (mayBeMissing && text.trim() === "") return null;
  try {
    return type === "number" ? parseNumber(text) : text; // the service reads dates and times, and says what it cannot
  } catch (error) {
    throw new Error(`${name}: ${/** @type {Error} */ (error).message}`);
  }
}
