// The list of all jobs, to search and to pick from for a comparison.

import { compareAddress, go, keepInAddress } from "./address.js";
import { button, fill, h, heading, link, tag } from "./dom.js";
import { duration, plural, subtitle, title } from "./format.js";
import { fetchedList } from "./lists.js";
import { headline } from "./scores.js";
import { state } from "./state.js";
import { attempt, latest } from "./work.js";

/** The ids of the jobs that are ticked. */
export const ticked = state("ticked", /** @type {string[]} */ ([]));

/** @type {View} */
export async function jobsView(signal, _, query) {
  const [results, next] = [h("div"), latest(signal)];
  const input = h("input", { type: "search", value: query.get("search") ?? "", ariaLabel: "Search jobs", placeholder: "Search by name, target, kind or status" });
  const show = () => attempt(results, async () => {
    const search = input.value.trim() || undefined;
    const list = { path: "/v1/jobs", query: { search, brief: true }, headings: ["Job", "Status", "Score", "Size", "Time", ""], none: search ? "No job matches." : "There are no jobs yet." };
    fill(results, await fetchedList(list, cells, next()));
  });
  input.oninput = () => {
    keepInAddress({ search: input.value });
    show();
  };

  const compare = button("", () => go(compareAddress(ticked.get())), "primary");
  const clear = button("Untick all", () => {
    ticked.set([]);
    for (const box of results.querySelectorAll("input")) box.checked = false;
    input.focus();
  }, "quiet");
  const count = () => {
    const n = ticked.get().length;
    Object.assign(compare, { disabled: n < 2, textContent: n < 2 ? "Compare" : `Compare ${n}` });
    clear.hidden = n === 0;
  };
  ticked.watch(count, signal);
  count();
  await show();
  return h("div", "stack", heading("Jobs", "Tick two or more to see them side by side.", clear, compare), h("div", "card stack tight", input, results));
}

/** @param {Job} job */
function cells(job) {
  const { id, spec, result, progress } = job;
  const box = h("input", { type: "checkbox", checked: ticked.get().includes(id), ariaLabel: `Compare ${title(job)}` });
  box.onchange = () => ticked.set([...ticked.get().filter((other) => other !== id), ...(box.checked ? [id] : [])]);
  const seconds = result?.seconds ?? progress.seconds;
  return [
    h("div", "lead", box, h("div", {}, link(id, title(job)), h("small", {}, subtitle(job)))),
    tag(job.status), headline(job), result?.network && plural(result.parameters, "parameter"), seconds > 0 && duration(seconds),
    spec.data?.target && link(spec.data.dataset ?? "", "Table"),
  ];
}
