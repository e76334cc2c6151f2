// Naming a network, and moving the name back to an earlier one.

import { go } from "./address.js";
import { read, send } from "./api.js";
import { curl } from "./curl.js";
import { field, fill, h, link, scroller, table, wideCard } from "./dom.js";
import { when } from "./format.js";
import { action } from "./work.js";

/** @param {string} name */
export const aliasLink = (name) => h("a", { href: `#/networks/${encodeURIComponent(name)}` }, name);

/** @param {string} name @param {string} network @returns {Call} */
const naming = (name, network) => ({ method: "PUT", path: `/v1/aliases/${encodeURIComponent(name)}`, json: { network } });

/** @param {Network} network */
export function aliasCard({ id }) {
  const [outlet, command] = [h("div", { role: "status" }), curl(naming("NAME", id))];
  const input = h("input", { name: "alias", required: true, autocomplete: "off", oninput: () => command.show(naming(input.value.trim() || "NAME", id)) });
  const set = action("Set alias", "", outlet, async () => {
    const name = input.value.trim();
    const { status } = await send(naming(name, id));
    fill(outlet, h("p", {}, aliasLink(name), status === 201 ? " now names this network." : " has moved to this network. Its page can roll it back."));
  });
  return h("form", "card stack tight", h("h2", {}, "Name it"),
    h("small", {}, "Apps call an alias in place of an id, so you can move it to a better network later."),
    h("div", "row ends", field("Alias", input), set), outlet, command);
}

/** @param {string} ref an alias, as it is in a URL @param {AbortSignal} signal */
export async function aliasHistory(ref, signal) {
  /** @type {Alias} */
  const { name, network: current, history = [] } = await read({ path: `/v1/aliases/${ref}` }, signal);
  const outlet = h("div");
  const rows = history.map(({ version, network, created_at: created }) => [
    h("span", {}, `${version}. `, link(network)), h("small", {}, when(created)),
    network === current ? h("span", "tag succeeded", "in use") : action("Roll back", "quiet", outlet, async () => {
      await send(naming(name, network));
      if (!signal.aborted) go(location.hash, { replace: true });
    }),
  ]);
  return wideCard("Networks that have had this name", scroller("History", table(["Network", "Since", ""], rows, "list")), outlet);
}
