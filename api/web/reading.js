// The options that settle how a file is read.

import { button, field, fill, h } from "./dom.js";
import { menu, plain } from "./menu.js";
import { lines } from "./typed.js";

const charsets = ["utf-8", "windows-1252", "windows-1250", "windows-1251", "windows-1253", "windows-1254", "windows-1255", "windows-1256",
  "iso-8859-2", "iso-8859-15", "macintosh", "utf-16le", "shift_jis", "gb18030", "big5", "euc-kr"];

/** @type {[name: string, label: string, values?: [string, string][]][]} */
const choices = [
  ["dates", "Order of dates", [["dmy", "day first"], ["mdy", "month first"]]],
  ["decimal", "Decimal mark", plain(["point", "comma"])],
  ["separator", "Mark between cells", [...plain(["comma", "semicolon", "tab", "bar", "space"]), [":", "colon"]]],
  ["header", "First row", [["true", "names"], ["false", "data"]]],
  ["long_rows", "Rows that are too long", [["refuse", "refuse the file"], ["drop", "leave them out"]]],
  ["totals", "Row of totals", [["drop", "leave it out"], ["keep", "keep it"]]],
  ["charset", "Character set", plain(charsets)],
  ["skip", "Lines above the header"],
  ["sheet", "Sheet"],
];

export const columnTypes = ["number", "category", "date", "time", "ignored"];

/** Matches a column and its type, as the option type takes them. The name may hold spaces. */
const columnAndType = `[^=\\n]+?:(?:${columnTypes.join("|")})\\b`;

/** Finds the options in a message of the service. */
export const optionNames = new RegExp(`\\b(type=${columnAndType}|(?:type|missing|${choices.map(([name]) => name).join("|")})=[^\\s;,)]*)`);

/** @param {string} message @returns {string[]} the types that it suggests, each as COLUMN:TYPE */
const typesIn = (message) => message.match(new RegExp(`(?<=\\btype=)${columnAndType}`, "g")) ?? [];

/** @param {string} option @returns its column and its type */
const split = (option) => [option.slice(0, option.lastIndexOf(":")), option.slice(option.lastIndexOf(":") + 1)];

/** @param {State<Reading>} reading @returns {Map<string, string>} the types that it sets, by column */
export const typesOf = (reading) => new Map(/** @type {[string, string][]} */ (reading.get().type?.map(split)));

/** @param {State<Reading>} reading @param {string} column @param {string | undefined} type */
export function setType(reading, column, type) {
  const others = (reading.get().type ?? []).filter((option) => split(option)[0] !== column);
  reading.set({ ...reading.get(), type: type ? [...others, `${column}:${type}`] : others });
}

/** Sets the types that a message suggests. @param {State<Reading>} reading @param {string} message */
export function setTypesIn(reading, message) {
  for (const [column, type] of typesIn(message).map(split)) setType(reading, column, type);
}

/**
 * Makes a control for every option, and marks those that the service's message names.
 * @param {State<Reading>} reading
 * @param {string} message
 * @param {AbortSignal} signal
 * @param {boolean} [stored] whether the file becomes a table, which has a name and types of its own
 */
export function readingFields(reading, message, signal, stored = true) {
  /** @param {string} name @param {string | string[] | undefined} value */
  const set = (name, value) => reading.set({ ...reading.get(), [name]: value?.length ? value : undefined });
  const fields = [...choices, ...(stored ? /** @type {typeof choices} */ ([["name", "Name of the table"]]) : [])].map(([name, label, values]) => {
    const value = String(reading.get()[name] ?? "");
    if (values) return field(label, menu([["", "automatic"], ...values], value, (chosen) => set(name, chosen), { name }));
    const input = h("input", { name, value, placeholder: "automatic", autocomplete: "off", oninput: () => set(name, input.value) });
    return field(label, input);
  });
  const marks = h("textarea", { name: "missing", rows: 1, placeholder: "one to a line", value: reading.get().missing?.join("\n") ?? "" });
  marks.oninput = () => set("missing", lines(marks.value));
  fields.push(field("Marks for missing cells", marks));
  for (const element of fields) {
    element.classList.toggle("named", new RegExp(`\\b${/** @type {HTMLInputElement} */ (element.control).name}=`).test(message));
  }
  return h("div", "stack tight", h("div", "fields", ...fields), stored && typeButtons(reading, message, signal));
}

/**
 * Makes a button that toggles each type that is set, or that the message suggests.
 * @param {State<Reading>} reading
 * @param {string} message
 * @param {AbortSignal} signal
 */
function typeButtons(reading, message, signal) {
  const row = h("div", "row");
  const offered = new Set(typesIn(message));
  const show = () => {
    const types = reading.get().type ?? [];
    const focused = row.querySelector(":focus")?.textContent;
    for (const option of types) offered.add(option);
    const buttons = Array.from(offered, (option) => {
      const on = types.includes(option);
      const [column, type] = split(option);
      const toggle = () => setType(reading, column, on ? undefined : type);
      return Object.assign(button(`type=${option}`, toggle, "suggestion"), { ariaPressed: String(on) });
    });
    fill(row, ...buttons);
    buttons.find(({ textContent }) => textContent === focused)?.focus();
  };
  reading.watch(show, signal);
  show();
  return row;
}
