// A row of buttons that save files.

import { download } from "./api.js";
import { curl } from "./curl.js";
import { h } from "./dom.js";
import { action } from "./work.js";

/** @param {{label: string, call: Call}[]} files */
export function downloads(files) {
  const outlet = h("div");
  const buttons = files.map(({ label, call }) =>
    Object.assign(action(label, "", outlet, () => download(call)), { ariaLabel: `Download ${label}` }));
  return h("div", "stack tight", h("div", "row", ...buttons), outlet, curl(...files.map(({ call }) => call)));
}
