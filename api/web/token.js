// The form that asks for the service's token.

import { go } from "./address.js";
import { authorization, send, setToken } from "./api.js";
import { field, h } from "./dom.js";
import { action } from "./work.js";

/** @type {View} */
export async function tokenView() {
  const input = h("input", { type: "password", name: "token", required: true, autofocus: true, autocomplete: "current-password" });
  const outlet = h("div", "outlet");
  const unlock = async () => {
    const token = input.value.trim();
    await send({ path: "/v1/jobs?limit=1" }, undefined, authorization(token)).catch((error) => {
      if (error.status !== 401) throw error;
      throw new Error(/^["'“”‘’„]/.test(token) ? "That is not the token. Enter it without the quotes around it." : "That is not the token.");
    });
    setToken(token);
    go(location.hash, { replace: true });
  };
  return h("form", "card stack gate",
    h("h1", {}, "This service needs its token"),
    h("p", "muted", "Enter the value of ", h("code", {}, "--token"), " that it was started with. This tab keeps it until you close it."),
    field("Token", input), outlet, action("Unlock", "primary", outlet, unlock));
}
