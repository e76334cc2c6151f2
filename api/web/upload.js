// Sends a CSV file, and asks for the options that the service says would settle it.

import { read } from "./api.js";
import { curl } from "./curl.js";
import { action, field, fill, h, problem } from "./dom.js";

/** @typedef {{file: File, query: URLSearchParams}} Upload */

/** @type {Map<string, Upload>} what each dataset of this visit was read from */
export const uploads = new Map();

/** @param {Upload} upload @returns {Call} */
export const uploadCall = ({ file, query }) => ({ method: "POST", path: `/v1/datasets?${query}`, file });

/** @param {File} file @returns {Upload} */
const plain = (file) => ({ file, query: new URLSearchParams({ name: file.name.replace(/(\.(csv|tsv|txt|parquet|xlsx|jsonl))?(\.gz)?$/i, "") }) });

/** @param {AbortSignal} signal */
export function dropZone(signal) {
  const invitation = "Drop a CSV file here";
  const input = h("input", { type: "file", className: "unseen" });
  const label = h("b", {}, invitation);
  const zone = h("label", "drop", input, label, h("span", "muted", "or choose one. Commas, semicolons, tabs and gzip all work."));
  const outlet = h("div", "stack tight");
  /** @param {File | undefined} file */
  const take = async (file) => {
    if (!file) return;
    label.textContent = `Reading ${file.name}…`;
    await send(plain(file), fill(outlet));
    label.textContent = invitation;
    input.value = "";
  };
  input.onchange = () => take(input.files?.[0]);
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") take(event.dataTransfer?.files[0]);
    }, { signal });
  }
  return h("div", "stack tight", zone, curl(uploadCall(plain(new File([], "table.csv")))), outlet);
}

/**
 * Uploads and opens the dataset, or explains in outlet why not.
 * @param {Upload} upload
 * @param {Element} outlet
 */
async function send(upload, outlet) {
  try {
    /** @type {Dataset} */
    const { id } = await read(uploadCall(upload));
    uploads.set(id, upload);
    location.hash = `#/datasets/${id}`;
  } catch (error) {
    fill(outlet, problem(error), remedies(upload, String(error), outlet));
    outlet.querySelector("input")?.focus();
  }
}

/** @type {Map<string, {label: string, repeats?: boolean, value?: RegExp}>} value finds a suggestion that may hold spaces */
const readingOptions = new Map([
  ["type", { label: "Column type (COLUMN:TYPE)", repeats: true, value: /[^=\n]+?:(?:number|category|date|time|ignored)/ }],
  ["missing", { label: "Mark for a missing cell", repeats: true, value: /\S.*?(?= if )/ }],
  ["dates", { label: "Order of dates" }],
  ["decimal", { label: "Decimal mark" }],
  ["separator", { label: "Mark between cells" }],
  ["skip", { label: "Lines above the header" }],
  ["totals", { label: "Row of totals" }],
  ["header", { label: "First row is a header" }],
  ["long_rows", { label: "Rows with too many cells" }],
  ["sheet", { label: "Sheet" }],
  ["charset", { label: "Character set" }],
]);

/**
 * Makes a form for the options that a message names, offering the values it suggests.
 * @param {Upload} upload
 * @param {string} message
 * @param {Element} outlet
 */
export function remedies(upload, message, outlet) {
  const named = [...readingOptions].filter(([name]) => message.includes(`${name}=`));
  if (named.length === 0) return null;
  const settled = () => {
    const query = new URLSearchParams(upload.query);
    for (const [name, { repeats }] of named) {
      const value = String(new FormData(form).get(name));
      if (value) query[repeats ? "append" : "set"](name, value);
    }
    return { file: upload.file, query };
  };
  const command = curl(uploadCall(upload));
  const form = h("form", { className: "card stack tight", oninput: () => command.show(uploadCall(settled())) },
    h("div", "pair", ...named.map(([name, option]) => optionField(name, option, message))),
    h("div", "row", action("Read the file again", "primary", h("div"), () => send(settled(), outlet))),
    command);
  return form;
}

/** @param {string} name @param {{label: string, value?: RegExp}} option @param {string} message */
function optionField(name, { label, value = /[\w-]+/ }, message) {
  const suggested = [...new Set(Array.from(message.matchAll(new RegExp(`\\b${name}=(${value.source})`, "g")), (match) => match[1]))];
  const input = h("input", { name, autocomplete: "off", spellcheck: false });
  /** @param {string} text */
  const offer = (text) => h("button", { type: "button", className: "suggestion", onclick() {
    input.value = text;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  } }, `${name}=${text}`);
  return h("div", "stack tight", field(label, input), h("div", "row", ...suggested.map(offer)));
}
