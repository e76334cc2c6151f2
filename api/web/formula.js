// Sets a formula in type: fractions stacked, powers raised and indexes lowered.

import { h } from "./dom.js";

/** @typedef {{text: string} | {inner: Node[]} | {node: Node}} Part a token, a pair of brackets, or what is already set */

/** @param {string} text in the service's plain notation */
export function formula(text) {
  const tokens = text.match(/\d[\d.]*(e[+-]?\d+)?|[a-z]\w*|./gi) ?? [];
  return h("p", { className: "formula", role: "math", ariaLabel: text }, ...group(tokens.values()));
}

/** Sets tokens up to the bracket that closes them. @param {IterableIterator<string>} tokens */
function group(tokens) {
  /** @type {Part[]} */
  const parts = [];
  for (let token = tokens.next().value; token !== undefined && token !== ")"; token = tokens.next().value) {
    const last = parts.at(-1);
    if (token !== "(") parts.push({ text: token });
    else if (last && "text" in last && /^[a-z]/i.test(last.text)) parts.splice(-1, 1, { node: h("span", {}, last.text, set({ inner: group(tokens) })) });
    else parts.push({ inner: group(tokens) });
  }
  join(parts, "^", (base, power) => h("span", "power", set(base), h("sup", {}, bare(power))));
  join(parts, "/", (above, below) => h("span", "fraction", bare(above), bare(below)));
  return parts.map(set);
}

/** Replaces each use of an operator and its two sides. @param {Part[]} parts @param {string} operator @param {(left: Part, right: Part) => Node} make */
function join(parts, operator, make) {
  for (let i; (i = parts.findIndex((part) => "text" in part && part.text === operator)) > 0;) {
    parts.splice(i - 1, 3, { node: make(parts[i - 1], parts[i + 1]) });
  }
}

/** @param {Part} part @returns {Node} */
function set(part) {
  if ("node" in part) return part.node;
  if ("inner" in part) {
    const tall = part.inner.some((node) => node instanceof Element && node.matches(".fraction, :has(.fraction)"));
    return tall ? h("span", "brackets", ...part.inner) : h("span", {}, "(", ...part.inner, ")");
  }
  const [, letter, index] = /^([a-z])(\d*)$/i.exec(part.text) ?? [];
  if (letter) return h("span", {}, h("i", {}, letter), index && h("sub", {}, index));
  return new Text({ "*": "·", "-": "−" }[part.text] ?? part.text);
}

/** @param {Part} part without its brackets */
const bare = (part) => h("span", {}, ...("inner" in part ? part.inner : [set(part)]));
