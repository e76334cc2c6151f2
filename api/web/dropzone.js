// A place to drop or choose a file.

import { h } from "./dom.js";

/**
 * @param {string} name
 * @param {() => Promise<File>} snapshot
 * @returns {Source}
 */
const source = (name, snapshot) => ({
  name,
  async open() {
    try {
      const file = await snapshot();
      await file.slice(0, 1).arrayBuffer(); // a browser sends no file that has changed since it was chosen, and fetch does not say why
      return file;
    } catch {
      throw new Error(`The browser cannot read ${name}. If it is a folder, choose a file in it. If the file has changed or moved, choose it again.`);
    }
  },
});

/** @param {File} file */
export const chosen = (file) => source(file.name, async () => file);

/** @param {DataTransferItem} item whose entry, unlike its file, can be read again after an edit */
function dropped(item) {
  const entry = /** @type {FileSystemFileEntry | null} */ (item.webkitGetAsEntry());
  return entry ? source(entry.name, () => new Promise((resolve, reject) => entry.file(resolve, reject))) : chosen(/** @type {File} */ (item.getAsFile()));
}

/**
 * Makes the zone. A view has at most one, so it takes a file dropped anywhere in the window.
 * @param {string} invitation
 * @param {string} hint
 * @param {(file: Source) => void} take
 * @param {AbortSignal} signal
 */
export function dropZone(invitation, hint, take, signal) {
  const input = h("input", { type: "file", className: "unseen", onchange() {
    if (input.files?.[0]) take(chosen(input.files[0]));
    input.value = "";
  } });
  const zone = h("label", "drop", input, h("b", {}, invitation), h("span", "muted", hint));
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      const item = Array.from(event.dataTransfer?.items ?? []).find(({ kind }) => kind === "file");
      if (item) event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (!item || type !== "drop") return;
      zone.scrollIntoView({ block: "nearest" });
      take(dropped(item));
    }, { signal });
  }
  return zone;
}
