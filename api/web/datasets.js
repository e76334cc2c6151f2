// The list of tables.

import { go } from "./address.js";
import { deleteButton } from "./deleting.js";
import { h, heading, link } from "./dom.js";
import { plural, when } from "./format.js";
import { fetchedList } from "./lists.js";

/** @type {View} */
export async function datasetsView(signal) {
  /** @param {Dataset} dataset */
  const cells = (dataset) => (dataset.patterns ? null : [
    link(dataset.id, dataset.name || dataset.id), plural(dataset.rows, "row"), plural(dataset.columns.length, "column"),
    h("small", {}, dataset.created_at ? when(dataset.created_at) : "built in"),
    tableDeleteButton(dataset, () => go("#/datasets", { replace: true })),
  ]);
  const list = { path: "/v1/datasets", headings: ["Name", "Rows", "Columns", "Uploaded", ""], none: "There are no tables." };
  return h("div", "stack",
    heading("Tables", "Open one to start a job on it.", h("a", { className: "button", href: "#/" }, "Upload a table")),
    h("div", "card", await fetchedList(list, cells, signal)));
}

/** @param {Dataset} dataset @param {() => void} deleted */
export const tableDeleteButton = ({ id, name, built_in: builtIn }, deleted) =>
  !builtIn && deleteButton(`/v1/datasets/${id}`, name || id, "Networks that were made from it go on working.", deleted);
