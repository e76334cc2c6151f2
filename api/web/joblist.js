// The list of jobs beside every view.

import { read } from "./api.js";
import { attempt, fill, find, h, paced, tag } from "./dom.js";
import { isActive, subtitle, title } from "./format.js";

const pageSize = 30;
const longest = 1000;
let limit = pageSize;

const list = h("ul");
const note = h("div");
const more = h("button", { className: "quiet", hidden: true }, "Show older jobs");
fill(find("nav"), h("div", "stack tight", h("a", { className: "button primary", href: "#/" }, "New job"), list, note, more));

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
      const page = await read({ path: `/v1/jobs?limit=${limit}` }, signal);
      show(page.items);
      more.hidden = !page.next || limit === longest;
      busy = page.items.some(isActive);
    });
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(refresh, busy ? 2000 : 10_000);
  });
  more.onclick = () => {
    limit = Math.min(2 * limit, longest);
    refresh();
  };
  addEventListener("jobs", refresh, { signal });
  refresh();
}

/** @param {Job[]} jobs */
function show(jobs) {
  const focused = list.querySelector("a:focus")?.getAttribute("href");
  const links = jobs.map((job) => {
    const href = `#/jobs/${job.id}`;
    return h("a", { href, ariaCurrent: href === location.hash ? "page" : null },
      h("b", {}, title(job)), h("small", {}, subtitle(job)), tag(job.status));
  });
  fill(list, ...links.map((link) => h("li", {}, link)));
  fill(note, jobs.length === 0 && h("small", {}, "Your jobs will be listed here."));
  links.find((link) => link.hash === focused)?.focus({ preventScroll: true });
}
