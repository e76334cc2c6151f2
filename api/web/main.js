// Shows the view that the address names, once there is a token if one is needed.

import { hasToken, needsToken, send, setToken } from "./api.js";
import { datasetView } from "./dataset.js";
import { action, attempt, field, fill, find, h, problem } from "./dom.js";
import { jobView } from "./job.js";
import { watchJobs } from "./joblist.js";
import { startView } from "./start.js";
import { watchTheme } from "./theme.js";

const main = find("main");
let leaving = new AbortController();

function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const locked = needsToken && !hasToken();
  find("nav").hidden = locked;
  find("#lock").hidden = locked || !needsToken;
  document.title = "Netbreed";
  if (locked) return askForToken();

  const [, kind, id] = /^#\/(jobs|datasets)\/([\w-]+)$/.exec(location.hash) ?? [];
  const view = kind === "jobs" ? jobView : kind === "datasets" ? datasetView : startView;
  watchJobs(signal);
  attempt(main, async () => {
    fill(main, await view(signal, id)).focus({ preventScroll: true });
    scrollTo(0, 0);
  });
}

/** @param {Child} [reason] */
function askForToken(reason) {
  const token = h("input", { type: "password", name: "token", required: true, autocomplete: "current-password" });
  const outlet = h("div", {}, reason);
  fill(main, h("form", "card stack gate",
    h("h1", {}, "This service needs its token"),
    h("p", "muted", "Enter the value of --token that it was started with. This tab keeps it until you close it."),
    field("Token", token),
    outlet,
    action("Unlock", "primary", outlet, async () => {
      await send({ path: "/v1/jobs?limit=1" }, undefined, { Authorization: `Bearer ${token.value}` });
      setToken(token.value);
      route();
    })));
  token.focus();
}

find("#lock").onclick = () => {
  setToken(null);
  route();
};
addEventListener("locked", () => {
  route();
  askForToken(problem("The service refused the token."));
});
addEventListener("hashchange", route);
watchTheme();
route();
