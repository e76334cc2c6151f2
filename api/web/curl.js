// Shows a call as the curl command that does the same.

import { needsToken } from "./api.js";
import { h } from "./dom.js";

/** @param {string} word as a POSIX shell must be given it */
const quote = (word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @param {Call} call */
function command({ method, path, json, file, saveAs }) {
  const words = ["curl", quote(location.origin + path)];
  if (needsToken) words.push('-H "Authorization: Bearer $NETBREED_TOKEN"');
  if (file) words.push("--data-binary", quote(`@./${file.name}`));
  else if (json !== undefined) words.push("-d", quote(JSON.stringify(json)));
  else if (method) words.push("-X", method);
  if (saveAs) words.push("-o", quote(saveAs));
  return words.join(" ");
}

/**
 * Makes a panel of commands, whose show method replaces them.
 * @param {...Call} calls
 */
export function curl(...calls) {
  const text = h("pre", { tabIndex: 0 });
  const copy = h("button", { type: "button", hidden: !isSecureContext }, "Copy");
  copy.onclick = async () => {
    await navigator.clipboard.writeText(text.textContent ?? "");
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  };
  /** @param {...Call} shown */
  const show = (...shown) => void (text.textContent = shown.map(command).join("\n"));
  show(...calls);
  return Object.assign(h("details", "curl", h("summary", {}, "curl"), h("div", {}, text, copy)), { show });
}
