// Deleting, once the user has confirmed it. Only here does the page show a command that deletes.

import { send } from "./api.js";
import { curl } from "./curl.js";
import { button, find, h } from "./dom.js";
import { action } from "./work.js";

/**
 * @param {string} path of the thing to delete
 * @param {string} name what the user knows it by
 * @param {string} consequence
 * @param {() => void} deleted
 */
export function deleteButton(path, name, consequence, deleted) {
  /** @type {Call} */
  const call = { method: "DELETE", path };
  const ask = () => {
    const outlet = h("div");
    const remove = action("Delete", "danger", outlet, async () => {
      await send(call);
      dialog.close();
      deleted();
    });
    const dialog = h("dialog", { className: "card", ariaLabel: `Delete ${name}`, onclose: () => dialog.remove() },
      h("div", "stack", h("h2", {}, `Delete “${name}”?`), h("p", "muted", consequence), outlet,
        h("div", "row", button("Keep it", () => dialog.close()), remove), curl(call)));
    addEventListener("hashchange", () => dialog.close(), { once: true });
    find("body").appendChild(dialog).showModal();
  };
  return Object.assign(button("Delete", ask, "quiet"), { ariaLabel: `Delete ${name}` });
}
