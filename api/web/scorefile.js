// Takes a file of new rows, and gives it back with a network's predictions.

import { extrasOf } from "./answer.js";
import { download, read, url } from "./api.js";
import { curl } from "./curl.js";
import { button, card, fill, folded, h, warning } from "./dom.js";
import { dropZone } from "./dropzone.js";
import { fileStem, plural } from "./format.js";
import { columnPages } from "./lists.js";
import { optionNames, readingFields } from "./reading.js";
import { state } from "./state.js";
import { thresholdOf } from "./threshold.js";
import { action, attempt, latest } from "./work.js";

/** Of a file with more columns, only the first is kept at the start, as each name goes into the URL. */
const mostKept = 100;

/** @param {Network} network @param {AbortSignal} signal */
export function scoreFileCard(network, signal) {
  const path = `/v1/networks/${network.id}/predict`;
  const reading = state(`scoring:${network.id}`, /** @type {Reading} */ ({}));
  const [outlet, form, next] = [h("div", "stack tight"), h("div", "stack tight"), latest(signal)];

  /** @param {Source} file */
  const check = async (file) => {
    const current = next();
    fill(form);
    fill(outlet, h("small", {}, `Reading ${file.name}…`), h("progress"));
    const query = reading.get();
    await attempt(outlet, async () => {
      /** @type {FilePreview} */
      const preview = await read({ method: "POST", path: url(path, { ...query, dry_run: true }), file }, current);
      fill(outlet, h("b", {}, `${file.name}: ${plural(preview.rows, "row")}`), ...(preview.warnings ?? []).map((text) => warning(text)));
      fill(form, answerForm(network, preview, current, (more) => ({
        method: "POST", path: url(path, { ...query, ...more }), file, accept: "text/csv", saveAs: `${fileStem(file.name.replace(/(\.\w+)+$/, ""))}-scored.csv`,
      })));
    });
    if (current.aborted) return;
    const message = outlet.textContent ?? "";
    form.append(folded("Read the file differently", () => h("div", "stack tight",
      readingFields(reading, message, current, false), h("div", "row", button("Read the file again", () => check(file)))), !form.hasChildNodes() && optionNames.test(message)));
  };
  let last = "";
  const zone = dropZone("Drop new rows here", "or choose a file, and get it back with predictions.", (file) => {
    if (file.name !== last) reading.set({});
    last = file.name;
    check(file);
  }, signal);
  return card("Score a file", zone, outlet, form);
}

/** @param {Network} network @param {FilePreview} preview @param {AbortSignal} signal @param {(query: Query) => Call} callWith */
function answerForm(network, { columns }, signal, callWith) {
  const kept = new Set(columns.slice(0, columns.length > mostKept ? 1 : mostKept));
  const { explain, interval } = extrasOf(network);
  const threshold = thresholdOf(network);
  const [why, range] = [h("input", { type: "checkbox", name: "explain" }), h("input", { type: "checkbox", name: "interval" })];
  const call = () => callWith({
    keep: columns.filter((name) => kept.has(name)), threshold: threshold.get(), explain: why.checked || undefined, interval: range.checked ? interval : undefined,
  });
  const [outlet, command] = [h("div", "stack tight"), curl(call())];
  threshold.watch(() => command.show(call()), signal);

  /** @param {{name: string}} column */
  const box = ({ name }) => h("label", "check", h("input", { type: "checkbox", checked: kept.has(name), onchange: () => kept.delete(name) || kept.add(name) }), name);
  const save = action("Download the predictions", "primary", outlet, async () => {
    const start = await (await download(call())).slice(0, 2000).text();
    fill(outlet, h("small", {}, "The file begins:"), h("pre", { className: "unwrapped", tabIndex: 0 }, start.split("\n").slice(0, 6).join("\n")));
  });
  return h("div", { className: "stack tight", onchange: () => command.show(call()) },
    h("h3", {}, "Columns to keep"),
    columnPages(columns.map((name) => ({ name })), 24, (page) => h("div", "row", ...page.map(box))),
    explain && h("h3", {}, "Add"),
    h("div", "row", explain && h("label", "check", why, "each column's contribution"), interval !== undefined && h("label", "check", range, `${100 * interval}% intervals`)),
    h("div", "row", save), outlet, command);
}
