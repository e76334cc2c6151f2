// The settings that a job ran with.

import { againAddress } from "./address.js";
import { folded, h } from "./dom.js";
import { flatten, spell } from "./spec.js";

const longest = 120;

/** @param {unknown} value */
export function brief(value) {
  const text = value === "" ? "none" : spell(value).replaceAll("\n", "; ");
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}

/** @param {Job} job */
export const settingsCard = (job) => h("div", "card wide", folded("Settings", () => h("div", "stack tight",
  h("dl", "settings", ...Object.entries(flatten(job.spec)).filter(([, value]) => brief(value)).map(([path, value]) =>
    h("div", {}, h("dt", {}, path), h("dd", {}, brief(value))))),
  h("a", { href: againAddress(job) }, "Run again with some changed"))));
