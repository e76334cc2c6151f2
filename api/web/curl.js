// Shows calls as the curl commands that do the same.

import { needsToken } from "./api.js";
import { button, fill, h } from "./dom.js";

/** @param {string} word as a POSIX shell must be given it */
const quote = (word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @param {Call} call */
function command({ method, path, json, file, accept, saveAs }) {
  const words = ["curl", quote(location.origin + path)];
  if (needsToken) words.push('-H "Authorization: Bearer $NETBREED_TOKEN"');
  if (accept) words.push("-H", quote(`Accept: ${accept}`));
  if (method && !(method === "POST" && (file || json))) words.push("-X", method);
  if (file) words.push("-F", quote(`file=@"./${file.name.replace(/["\\]/g, "\\$&")}"`));
  if (json) words.push("-d", quote(JSON.stringify(json)));
  if (saveAs) words.push("-o", quote(saveAs));
  return words.join(" ");
}

/** @param {Call} call */
function line(call) {
  const text = command(call);
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  });
  return h("div", {}, h("pre", { tabIndex: 0 }, text), isSecureContext && copy);
}

/**
 * Makes a panel of commands, each with its own Copy. Its show method replaces them.
 * @param {...Call} calls
 */
export function curl(...calls) {
  const lines = h("div");
  /** @param {...Call} shown */
  const show = (...shown) => void fill(lines, ...shown.map(line));
  show(...calls);
  return Object.assign(h("details", "curl", h("summary", {}, "curl"), lines), { show });
}
