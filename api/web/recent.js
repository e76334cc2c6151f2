// The latest jobs, beside every view on a wide screen.

import { addressOf } from "./address.js";
import { read } from "./api.js";
import { fill, find, h, tag } from "./dom.js";
import { isActive, subtitle, title } from "./format.js";
import { headline } from "./scores.js";
import { attempt, paced } from "./work.js";

const [list, note] = [h("ul"), h("div")];
fill(find("#recent"), h("div", "stack tight", h("small", {}, "Recent jobs"), list, note));

/**
 * Keeps the list fresh until signal aborts. A "jobs" event on the window refreshes it at once.
 * @param {AbortSignal} signal
 */
export function watchJobs(signal) {
  let timer = 0;
  const refresh = paced(200, async () => {
    let busy = false;
    await attempt(note, async () => {
      /** @type {List<Job>} */
      const { items } = await read({ path: "/v1/jobs?limit=10&brief=true" }, signal);
      show(items);
      busy = items.some(isActive);
    });
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(refresh, busy ? 2000 : 10_000);
  });
  addEventListener("jobs", refresh, { signal });
  refresh();
}

/** @param {Job[]} jobs */
function show(jobs) {
  const focused = list.querySelector("a:focus")?.getAttribute("href");
  const links = jobs.map((job) => {
    const href = addressOf(job.id);
    return h("a", { href, ariaCurrent: location.hash.startsWith(href) ? "page" : null },
      h("b", {}, title(job)), h("small", {}, headline(job) || subtitle(job)), job.status !== "succeeded" && tag(job.status));
  });
  fill(list, ...links.map((link) => h("li", {}, link)));
  fill(note, jobs.length === 0 && h("small", {}, "None yet."));
  links.find((link) => link.hash === focused)?.focus({ preventScroll: true });
}
