// The members of one generation, fittest first.

import { readAll } from "./api.js";
import { curl } from "./curl.js";
import { field, fill, h, scroller, table, wideCard } from "./dom.js";
import { count, figure } from "./format.js";
import { attempt, paced } from "./work.js";

const mostRows = 200;

/**
 * Makes the panel. Its update method moves to the newest generation, unless the user has gone back.
 * @param {Job} job
 * @param {AbortSignal} signal
 */
export function populationPanel(job, signal) {
  const slider = h("input", { type: "range", max: "0", value: "0" });
  const label = field("Generation", slider);
  const members = scroller("Members", null);
  const command = curl();
  const show = paced(250, () => attempt(members, async () => {
    const generation = slider.value;
    const path = `/v1/jobs/${job.id}/generations/${generation}`;
    /** @type {Member[]} */
    const all = await readAll(path, signal);
    fill(members, memberTable(all));
    fill(label.children[0], `Generation ${generation} of ${slider.max} · ${count(all.length)} members`);
    command.show({ path });
  }));
  slider.oninput = show;
  const panel = wideCard("Population", label, members, command);
  const update = () => {
    const following = slider.value === slider.max;
    panel.hidden = job.progress.best_error === null;
    slider.hidden = job.progress.step === 0;
    slider.max = String(job.progress.step);
    if (panel.hidden || !following) return;
    slider.value = slider.max;
    show();
  };
  return Object.assign(panel, { update });
}

/** @param {Member[]} members */
function memberTable(members) {
  const worst = Number.MAX_VALUE;
  const shown = members.toSorted((a, b) => (a.error ?? worst) - (b.error ?? worst)).slice(0, mostRows);
  const largest = Math.max(...shown.map(({ parameters }) => parameters));
  return table(["Member", "Error", "Hidden layers", "Parameters", "Parents"], shown.map((m) => [
    h("span", {}, `${m.member} `, m.champion && h("span", "tag succeeded", "best")),
    m.error === null ? "unscored" : figure(m.error, 4),
    (m.experts ? `${m.experts} experts: ` : "") + (m.hidden?.length ? `${m.hidden.join(" → ")} ${m.recipe?.activation ?? ""}` : "none"),
    h("div", "size", h("progress", { max: largest, value: m.parameters, ariaHidden: "true" }), count(m.parameters)),
    m.parents?.join(" + ") || "–",
  ]), "members");
}
