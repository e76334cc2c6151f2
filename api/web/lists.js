// Lists that may be long. Only a page of one is ever laid out at a time.

import { read, url } from "./api.js";
import { curl } from "./curl.js";
import { button, fill, h, table, tableRow } from "./dom.js";
import { count } from "./format.js";
import { action } from "./work.js";

/**
 * Makes a table of one of the API's lists, with a button that fetches more.
 * @template T
 * @param {{path: string, query?: Query, headings: string[], none: string}} list
 * @param {(item: T) => Child[] | null} cells of an item's row, or null to leave it out
 * @param {AbortSignal} signal
 */
export async function fetchedList({ path, query, headings, none }, cells, signal) {
  const [rows, outlet] = [table(headings, [], "list"), h("div")];
  const body = rows.tBodies[0];
  /** @type {string | undefined} */
  let cursor;
  const call = () => ({ path: url(path, { ...query, limit: 25, cursor }) });
  const command = curl(call());
  const load = async () => {
    /** @type {List<T>} */
    const page = await read(call(), signal);
    const added = page.items.map(cells).flatMap((row) => (row ? [tableRow(row)] : []));
    body.append(...added);
    cursor = page.next ?? undefined;
    if (!cursor && document.activeElement === more) added[0]?.querySelector("a")?.focus();
    more.hidden = !cursor;
  };
  const more = action("Show more", "", outlet, load);
  await load();
  return h("div", "stack tight", body.rows.length > 0 ? rows : h("p", "muted", none), outlet, h("div", "row", more), command);
}

/**
 * Shows columns a page at a time, with a filter if there are several pages. Its redraw method shows the page anew.
 * @template {{name: string}} T
 * @param {T[]} columns
 * @param {number} size of a page
 * @param {(page: T[], matches: T[]) => Child} draw
 */
export function columnPages(columns, size, draw) {
  let [matches, first] = [columns, 0];
  const [content, place] = [h("div"), h("small", { role: "status" })];
  /** @param {number} to */
  const turn = (to) => {
    if (to >= 0 && to < Math.max(matches.length, 1)) first = to;
    const page = matches.slice(first, first + size);
    fill(content, draw(page, matches));
    fill(place, page.length > 0 ? `${count(first + 1)}–${count(first + page.length)} of ${count(matches.length)}` : "No column matches");
  };
  const filter = h("input", { type: "search", placeholder: "Find a column", ariaLabel: "Find a column", oninput() {
    matches = columns.filter(({ name }) => name.toLowerCase().includes(filter.value.trim().toLowerCase()));
    turn(0);
  } });
  turn(0);
  const pager = h("div", "row pager", filter, place, button("Previous", () => turn(first - size)), button("Next", () => turn(first + size)));
  return Object.assign(h("div", "stack tight", columns.length > size && pager, content), { redraw: () => turn(first) });
}
