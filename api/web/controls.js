// The control for one field of a spec.

import { h } from "./dom.js";
import { menu, plain } from "./menu.js";
import { spell } from "./spec.js";
import { lines, parsed, parseNumber, parseNumbers } from "./typed.js";

const columnFields = ["data.weight", "data.group", "data.time", "data.series"];

/**
 * @param {SpecField} field
 * @param {State<Settings>} draft
 * @param {{columns?: string[], before?: unknown}} context the table's columns, and the value in the job that is run again
 */
export function control(field, draft, { columns, before }) {
  const { path } = field;
  /** @param {unknown} value */
  const set = (value) => draft.set({ ...draft.get(), [path]: value });
  const placeholder = before === undefined || before === "" ? "automatic" : `automatic (was ${spell(before)})`;
  const entries = choices(field, columns);
  if (entries) return menu(path === "kind" ? entries : [[undefined, placeholder], ...entries], draft.get()[path], set, { name: path });

  const properties = { name: path, value: spell(draft.get()[path]), spellcheck: false, autocomplete: /** @type {const} */ ("off") };
  const input = field.items?.items ? h("textarea", { ...properties, rows: 5 }) : h("input", { ...properties, placeholder });
  input.oninput = () => set(parsed(input, (text) => (text.trim() === "" ? undefined : parse(field, text.trim()))));
  return input;
}

/** @param {SpecField} field @param {string[]} [columns] @returns {[unknown, string][] | undefined} */
function choices({ path, type, enum: values }, columns) {
  if (path === "kind") return [["evolve", "Breed many"], ["backprop", "Train one"], ["modular", "Train experts"], ["landscape", "Map the error"]];
  if (path === "data.time") return [["", "none: split at random"], ...plain(columns ?? [])];
  if (columnFields.includes(path)) return plain(columns ?? []);
  if (type === "boolean") return [[true, "yes"], [false, "no"]];
  return values && plain(values);
}

/** @param {SpecField} field @param {string} text */
function parse({ type, items }, text) {
  if (type === "number" || type === "integer") return parseNumber(text);
  if (type === "object") return Object.fromEntries(text.split(/\s*,\s+/).map((pair) => pair.split("=")).map(([name, value = ""]) => [name.trim(), parseNumber(value)]));
  if (!items) return text;
  if (text === "none") return [];
  if (items.items) return lines(text).map((line) => parseNumbers(line));
  return items.type === "string" ? text.split(",").map((name) => name.trim()).filter(Boolean) : parseNumbers(text, items.type === "integer");
}
