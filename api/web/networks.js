// The lists of aliases and of networks, those whose job is gone included.

import { go } from "./address.js";
import { aliasLink } from "./aliases.js";
import { deleteButton } from "./deleting.js";
import { card, h, heading, link } from "./dom.js";
import { plural, shape, when } from "./format.js";
import { fetchedList } from "./lists.js";

/** @type {View} */
export async function networksView(signal) {
  /** @param {Alias} alias */
  const aliasCells = ({ name, network, updated_at: updated }) => [
    aliasLink(name), link(network), h("small", {}, when(updated)),
    deleteButton(`/v1/aliases/${encodeURIComponent(name)}`, name, "Apps that call this name will fail. Its network stays.", () => go("#/networks", { replace: true })),
  ];
  /** @param {NetworkSummary} network */
  const networkCells = ({ id, name, structure, job, created_at: created }) =>
    [link(id, name || id), shape(structure), plural(structure.parameters, "parameter"), h("small", {}, when(created)), job && link(job, "Job")];
  const [aliases, networks] = await Promise.all([
    fetchedList({ path: "/v1/aliases", headings: ["Name", "Network", "Set", ""], none: "Give a network a name, and apps can call it by that." }, aliasCells, signal),
    fetchedList({ path: "/v1/networks", headings: ["Network", "Layers", "Size", "Made", ""], none: "There are no networks yet." }, networkCells, signal),
  ]);
  return h("div", "stack", heading("Networks", "A network stays when its job or its table is deleted."), card("Aliases", aliases), card("All networks", networks));
}
