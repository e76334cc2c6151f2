// A table, and the form that starts a job on it.

import { go } from "./address.js";
import { read, url } from "./api.js";
import { columnList, targetMenus } from "./columns.js";
import { curl } from "./curl.js";
import { tableDeleteButton } from "./datasets.js";
import { button, card, fewWarnings, h, heading, warning, withLinks } from "./dom.js";
import { plural } from "./format.js";
import { draftOf, jobForm, templateOf } from "./jobform.js";
import { optionNames } from "./reading.js";
import { rereadPanel } from "./reread.js";
import { specFields } from "./schema.js";
import { listOf } from "./spec.js";
import { readingOf, sources, uploadCall } from "./upload.js";

const longestName = 200;

/** @type {View} */
export async function datasetView(signal, id, query) {
  const call = { path: `/v1/datasets/${id}` };
  const [dataset, template, fields] = await Promise.all([/** @type {Promise<Dataset>} */ (read(call, signal)), templateOf(query, signal), specFields()]);
  const name = dataset.name || dataset.id;
  const names = dataset.columns.map((column) => column.name);
  /** @param {Settings} settings */
  const defaultName = (settings) => [...`${name}: ${listOf(settings["data.target"]).join(", ")}`.replace(/\p{Cc}/gu, " ")].slice(0, longestName).join("");

  const initial = template?.settings ?? { kind: "evolve", "data.target": dataset.columns.findLast(({ type }) => type === "number" || type === "category")?.name };
  if (initial.name === defaultName(initial)) delete initial.name;
  const draft = draftOf(template?.key ?? dataset.id, initial);
  /** @param {Settings} settings */
  const complete = (settings) => {
    const inputs = new Set(names).difference(new Set(listOf(settings["data.target"])));
    const ignore = listOf(settings["data.ignore"]).filter((column) => inputs.has(column));
    return { ...settings, name: settings.name ?? defaultName(settings), "data.dataset": dataset.id, "data.ignore": ignore.length > 0 ? ignore : undefined };
  };

  const source = sources.get(dataset.id);
  const size = `${plural(dataset.rows, "row")} · ${plural(names.length, "column")}`;
  const reread = dataset.built_in ? null : rereadPanel(dataset, draft, signal);
  const columns = columnList(dataset, draft, reread, signal);
  /** @param {string} text */
  const notice = (text) => warning(...withLinks(text, optionNames, (option) => button(option, () => reread?.offer(option).focus(), "inline")));
  const focus = query.get("field");
  if (focus === "data.ignore") columns.querySelector("tbody input:enabled")?.toggleAttribute("autofocus");
  const option = focus?.match(optionNames)?.[0];
  if (option) reread?.offer(option).toggleAttribute("autofocus");
  return h("div", "stack",
    h("div", "stack tight",
      heading(name, template ? `${size} · with the settings of “${template.name}”` : size,
        h("a", { className: "button quiet", href: url("#/jobs", { search: dataset.id }) }, "Its jobs"),
        tableDeleteButton(dataset, () => go("#/datasets", { replace: true }))),
      curl(source ? uploadCall(source, readingOf(dataset.id).get()) : call)),
    h("div", "stack tight", ...fewWarnings((dataset.warnings ?? []).map(notice))),
    jobForm({ draft, fields, complete, earlier: template?.job, focus, columns: names, first: targetMenus(dataset, draft, columns.redraw) }, signal),
    card("Columns", columns, reread));
}
