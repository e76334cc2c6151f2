// A menu of any length.

import { fill, h } from "./dom.js";

const mostAtOnce = 100;

/**
 * Makes a menu. A long one gets its other entries only when it is used, as thousands take long to lay out.
 * @template T
 * @param {[value: T, label: string][]} entries
 * @param {T} chosen is added to the entries, if they lack it
 * @param {(value: T) => void} changed
 * @param {Partial<HTMLSelectElement>} [properties]
 */
export function menu(entries, chosen, changed, properties = {}) {
  if (!entries.some(([value]) => value === chosen)) entries = [...entries, [chosen, String(chosen)]];
  const select = h("select", { ...properties, onchange: () => changed(entries[Number(select.value)][0]) });
  const at = entries.findIndex(([value]) => value === chosen);
  /** @param {number} i */
  const option = (i) => new Option(entries[i][1], String(i), false, i === at);
  const complete = () => void (select.length < entries.length && fill(select, ...entries.map((_, i) => option(i))));
  select.append(option(at));
  if (entries.length > mostAtOnce) select.onfocus = select.onpointerdown = complete;
  else complete();
  return select;
}

/** @param {string[]} values @returns {[string, string][]} */
export const plain = (values) => values.map((value) => [value, value]);
