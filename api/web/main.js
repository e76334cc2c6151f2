// Shows the view that the address names, once there is a token if one is needed.

import { hasToken, needsToken } from "./api.js";
import { compareView } from "./compare.js";
import { datasetView } from "./dataset.js";
import { datasetsView } from "./datasets.js";
import { fill, find, h, problem } from "./dom.js";
import { jobView } from "./job.js";
import { jobsView } from "./jobs.js";
import { networkView } from "./network.js";
import { networksView } from "./networks.js";
import { patternsView } from "./patterns.js";
import { watchJobs } from "./recent.js";
import { startView } from "./start.js";
import { watchTheme } from "./theme.js";
import { tokenView } from "./token.js";
import { attempt, ignoreStrayClicks } from "./work.js";

/** @type {Map<string, View>} */
const views = new Map([
  ["jobs", jobsView], ["jobs/id", jobView], ["compare", compareView], ["patterns", patternsView],
  ["datasets", datasetsView], ["datasets/id", datasetView], ["networks", networksView], ["networks/id", networkView],
]);

const main = find("main");
let leaving = new AbortController();

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const locked = needsToken && !hasToken();
  const [, section = "", id = "", query] = /^#\/(\w+)(?:\/([^?]+))?(?:\?(.*))?$/.exec(location.hash) ?? [];
  const view = locked ? tokenView : (views.get(id ? `${section}/id` : section) ?? startView);

  find("#recent").hidden = locked;
  find("#lock").hidden = locked || !needsToken;
  for (const link of find(".masthead nav").querySelectorAll("a")) link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;

  main.inert = true; // the view that is going must take no more input
  const shown = h("div");
  await attempt(shown, async () => fill(shown, await view(signal, id, new URLSearchParams(query))));
  if (signal.aborted) return;
  fill(main, shown).inert = false;
  document.title = [main.querySelector("h1")?.textContent, "Netbreed"].filter(Boolean).join(" · ");
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  /** @type {HTMLElement | null} */ (main.querySelector("[autofocus]"))?.focus();
  if (!locked) watchJobs(signal); // last, so that the view does not wait for it
}

find("#lock").onclick = () => {
  sessionStorage.clear();
  location.reload(); // which also lets go of the files that the page holds
};
addEventListener("locked", async () => {
  await route();
  main.querySelector(".outlet")?.append(problem("The service refused the token."));
});
addEventListener("hashchange", route);
ignoreStrayClicks();
watchTheme();
route();
