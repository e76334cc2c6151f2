// Turns a file into a table. An upload goes on, and reports, when the user leaves the view.

import { addressOf, go } from "./address.js";
import { read, url } from "./api.js";
import { curl } from "./curl.js";
import { chosen, dropZone } from "./dropzone.js";
import { fill, h, link, problem } from "./dom.js";
import { readingFields } from "./reading.js";
import { state } from "./state.js";
import { action, banner } from "./work.js";

/** @type {Map<string, Source>} the file of each table that was uploaded since the page loaded */
export const sources = new Map();

/** @param {string} id of a table @returns {State<Reading>} the options that it was read with */
export const readingOf = (id) => state(`reading:${id}`, {});

/** @param {Source} file @param {Reading} reading @returns {Call} */
export const uploadCall = (file, reading) => ({ method: "POST", path: url("/v1/datasets", reading), file });

/** @param {Source} file @param {Reading} reading */
export async function upload(file, reading) {
  const waiting = banner(h("span", {}, `Reading ${file.name}…`), h("progress"));
  /** @type {Dataset} */
  const dataset = await read(uploadCall(file, reading)).finally(() => waiting.remove());
  sources.set(dataset.id, file);
  readingOf(dataset.id).set(reading);
  return dataset;
}

/**
 * Opens a new table, or offers it if the user has gone on to something else.
 * @param {Dataset} dataset
 * @param {AbortSignal} signal of the view that sent it
 * @param {{replace?: boolean}} [how]
 */
export function arrive({ id, name }, signal, how) {
  if (!signal.aborted) return go(addressOf(id), how);
  const open = link(id, "Choose what to predict");
  const news = banner(h("span", {}, `${name || id} is ready. `, open));
  open.onclick = () => news.remove();
}

/** @type {Source | undefined} the file that was last refused */
let refused;
const refusal = state("refusal", "");
const reading = readingOf("new");

/** @param {Source} file @param {AbortSignal} signal */
async function submit(file, signal) {
  if (file.name !== refused?.name) reading.set({});
  try {
    const dataset = await upload(file, reading.get());
    refused = undefined;
    refusal.set("");
    arrive(dataset, signal);
  } catch (error) {
    refused = file;
    refusal.set(/** @type {Error} */ (error).message);
    if (!signal.aborted) return;
    const back = h("a", { href: "#/", onclick: () => news.remove() }, "Change how it is read");
    const news = banner(h("b", {}, `${file.name} was not read`), problem(error), back);
  }
}

/** Makes the place for a new table's file, and the form that settles a refusal. @param {AbortSignal} signal */
export function uploadPanel(signal) {
  const outlet = h("div");
  const show = () => {
    fill(outlet, refused && remedyForm(refused, signal));
    /** @type {HTMLElement | null} */ (outlet.querySelector(".named > [name]") ?? outlet.querySelector(".primary"))?.focus();
  };
  refusal.watch(show, signal);
  show();
  return h("div", "stack tight",
    dropZone("Drop a table here", "or choose one: CSV, Excel, Parquet or JSON Lines, gzipped or not.", (file) => submit(file, signal), signal),
    curl(uploadCall(chosen(new File([], "table.csv")), {})), outlet);
}

/** @param {Source} file @param {AbortSignal} signal */
function remedyForm(file, signal) {
  const command = curl(uploadCall(file, reading.get()));
  reading.watch(() => command.show(uploadCall(file, reading.get())), signal);
  return h("form", "card stack tight",
    h("h2", {}, `${file.name} was not read`), problem(refusal.get()), readingFields(reading, refusal.get(), signal),
    h("div", "row", action("Read the file again", "primary", h("div"), () => submit(file, signal))), command);
}
