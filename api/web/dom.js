// Building blocks of the views. Text only ever enters the page as text nodes.

import { addressOf } from "./address.js";

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties its class, or any of its properties
 * @param {...Child} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  return fill(element, ...children);
}

/**
 * Replaces what an element holds.
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/** @param {string} selector of an element that index.html has */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} title @param {...Child} children */
export const card = (title, ...children) => h("section", "card stack tight", h("h2", {}, title), ...children);

/** @param {string} title @param {...Child} children */
export const wideCard = (title, ...children) => h("section", "card wide stack tight", h("h2", {}, title), ...children);

/** @param {string} title @param {Child} about @param {...Child} actions */
export const heading = (title, about, ...actions) =>
  h("header", "heading", h("div", {}, h("h1", {}, title), about && h("p", "muted", about)), h("div", "row", ...actions));

/** @param {string} label @param {HTMLElement} control @param {Child} [hint] */
export const field = (label, control, hint) => h("label", "field", h("span", { title: label }, label), control, hint && h("small", {}, hint));

/** @param {string} label @param {() => void} onclick @param {string} [className] */
export const button = (label, onclick, className = "") => h("button", { type: "button", className, onclick }, label);

/** @param {string} id of a job, dataset or network @param {Child} [text] */
export const link = (id, text = id) => h("a", { href: addressOf(id) }, text);

/** @param {string} kind a job's status */
export const tag = (kind) => h("span", `tag ${kind}`, kind);

/** @param {string} text @param {RegExp} pattern with one group @param {(match: string) => Child} replace */
export const withLinks = (text, pattern, replace) => text.split(pattern).map((part, i) => (i % 2 ? replace(part) : part));

/** @param {...Child} children */
export const warning = (...children) => h("p", "notice", ...children);

/** @param {Element[]} warnings of which only the first stay unfolded, so that what follows them is in sight */
export const fewWarnings = (warnings) => (warnings.length <= 3 ? warnings
  : [...warnings.slice(0, 2), folded(`${warnings.length - 2} more warnings`, () => h("div", "stack tight", ...warnings.slice(2)))]);

/** @param {unknown} error whose ids of jobs and networks become links */
export const problem = (error) => h("p", { className: "notice", role: "alert" },
  ...withLinks(error instanceof Error ? error.message : String(error), /\b((?:job|net)_[0-9a-z]{20})\b/, link));

/** @param {Child[]} cells */
export const tableRow = (cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));

/** @param {Child[]} headings @param {Child[][]} rows @param {string} [className] "list" wraps each row on a phone */
export const table = (headings, rows, className = "") => h("table", className,
  h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text)))),
  h("tbody", {}, ...rows.map(tableRow)));

/** @param {string} label @param {Child} content which scrolls, by keyboard too */
export const scroller = (label, content) => h("div", { className: "scroll", tabIndex: 0, role: "region", ariaLabel: label }, content);

/** @param {Figure[]} list */
export const figures = (list) => h("dl", "figures", ...list.map(([label, value, note]) =>
  h("div", {}, h("dt", {}, label), h("dd", {}, value, note && h("small", {}, note)))));

/** @param {[name: string, fraction: number, figure: string][]} rows a negative fraction has another colour */
export const bars = (rows) => h("div", "bars", ...rows.flatMap(([name, fraction, figure]) => [
  h("span", { title: name }, name),
  h("progress", { value: Math.abs(fraction), className: fraction < 0 ? "negative" : "", ariaHidden: "true" }),
  h("span", {}, figure),
]));

/**
 * Makes a section that folds, and is filled when it first opens. Its unfold method opens it.
 * @param {string} title
 * @param {() => Child} content
 * @param {boolean} [open]
 */
export function folded(title, content, open = false) {
  const details = h("details", "folded", h("summary", {}, title));
  const unfold = () => {
    details.open = true;
    if (details.children.length === 1) details.append(h("div", {}, content()));
  };
  details.ontoggle = () => details.open && unfold();
  details.addEventListener("invalid", unfold, { capture: true });
  if (open) unfold();
  return Object.assign(details, { unfold });
}
