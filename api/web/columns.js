// A table's columns: which to predict, which to learn from, and their types.

import { button, field, fill, h, table, tableRow } from "./dom.js";
import { count, figure, plural } from "./format.js";
import { columnPages } from "./lists.js";
import { menu, plain } from "./menu.js";
import { columnTypes, setType, typesOf } from "./reading.js";
import { listOf } from "./spec.js";
import { readingOf } from "./upload.js";

/**
 * Makes a menu for each target, and a button that adds one.
 * @param {Dataset} dataset
 * @param {State<Settings>} draft
 * @param {() => void} changed
 */
export function targetMenus({ columns }, draft, changed) {
  const entries = plain(columns.filter(({ type }) => type !== "ignored").map(({ name }) => name));
  const targets = listOf(draft.get()["data.target"]);
  /** @param {number} i */
  const target = (i) => field(i === 0 ? "Column to predict" : "Also predict",
    menu([...(i > 0 || !targets[0] ? /** @type {typeof entries} */ ([["", "none"]]) : []), ...entries], targets[i] ?? "", (name) => {
      targets[i] = name;
      const chosen = [...new Set(targets.filter(Boolean))];
      draft.set({ ...draft.get(), "data.target": chosen.length > 1 ? chosen : chosen[0] });
      changed();
    }, { name: "data.target" }));
  const add = button("Add a target", () => {
    row.insertBefore(target(row.children.length - 1), add).control?.focus();
  }, "quiet");
  const row = h("div", "fields targets", ...Array.from({ length: Math.max(targets.length, 1) }, (_, i) => target(i)), add);
  return row;
}

/**
 * Makes the list of columns.
 * @param {Dataset} dataset
 * @param {State<Settings>} draft
 * @param {Reread | null} reread takes a change of type, if the table has a file
 * @param {AbortSignal} signal
 */
export function columnList({ id, columns }, draft, reread, signal) {
  /** @param {Column[]} some @param {boolean} used */
  const use = (some, used) => {
    const ignore = new Set(listOf(draft.get()["data.ignore"]));
    for (const { name, type } of some) if (type !== "ignored") ignore[used ? "delete" : "add"](name);
    draft.set({ ...draft.get(), "data.ignore": [...ignore] });
  };
  const list = columnPages(columns, 25, (page, matches) => {
    const rows = table(["Input", "Type", "Values", "Missing"], [], "list columns");
    const show = () => fill(rows.tBodies[0], ...page.map(cells).map(tableRow));
    /** @param {string} label @param {boolean} used */
    const all = (label, used) => button(`${label} ${matches.length < columns.length ? `these ${count(matches.length)}` : "all"}`, () => {
      use(matches, used);
      show();
    }, "quiet");
    show();
    return h("div", {}, rows, h("div", "row", all("Tick", true), all("Untick", false)));
  });
  /** @param {Column} column */
  function cells(column) {
    const { name, type, missing } = column;
    const { "data.target": target, "data.ignore": ignore } = draft.get();
    const isTarget = listOf(target).includes(name);
    const disabled = isTarget || type === "ignored";
    const box = h("input", { type: "checkbox", disabled, checked: !disabled && !listOf(ignore).includes(name), ariaLabel: `Learn from ${name}` });
    box.onchange = () => use([column], box.checked);
    return [
      h("label", {}, box, name, isTarget && h("span", "tag running", "target")),
      reread ? typeMenu(column, typesOf(readingOf(id)).get(name), reread) : type,
      h("div", "values", ...values(column)),
      missing > 0 && h("small", {}, plural(missing, "gap")),
    ];
  }
  reread?.reading.watch(() => list.contains(document.activeElement) || list.redraw(), signal);
  return list;
}

/** @param {Column} column @param {string | undefined} given the type that the table was told it has @param {Reread} reread */
function typeMenu({ name, type }, given, { reading, apply }) {
  const next = typesOf(reading).get(name) ?? type;
  const confirm = Object.assign(button("Apply", apply, "primary"), { hidden: next === type });
  return h("div", "row", menu(plain(columnTypes), next, (chosen) => {
    setType(reading, name, chosen === type ? given : chosen);
    confirm.hidden = chosen === type;
  }, { ariaLabel: `Type of ${name}` }), confirm);
}

/** @param {Column} column */
function values({ sample = [], min, max, unit, reason }) {
  /** @param {Cell} value */
  const show = (value) => (typeof value === "number" && !Number.isInteger(value) ? figure(value, 6) : String(value));
  const range = min !== undefined && max !== undefined && `${show(min)} to ${show(max)}${unit ? ` ${unit}` : ""}`;
  return [sample.slice(0, range ? 3 : 5).map(show).join("; "), reason ? `left out: ${reason}` : range].filter(Boolean).map((line) => h("small", {}, line));
}
