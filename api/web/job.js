// One job: its progress while it runs, and then what it made.

import { againAddress, compareAddress, go } from "./address.js";
import { send } from "./api.js";
import { curl } from "./curl.js";
import { deleteButton } from "./deleting.js";
import { button, fewWarnings, fill, find, h, heading, link, tag, warning, withLinks } from "./dom.js";
import { follow } from "./follow.js";
import { isActive, subtitle, title } from "./format.js";
import { originOf } from "./jobform.js";
import { ticked } from "./jobs.js";
import { landscapePanel } from "./landscape.js";
import { livePlots } from "./plots.js";
import { populationPanel } from "./population.js";
import { progressCard } from "./progress.js";
import { optionNames } from "./reading.js";
import { resultPanel } from "./result.js";
import { settingsCard } from "./settings.js";
import { action, attempt, latest } from "./work.js";

/** @type {View} */
export async function jobView(signal, id, query) {
  const path = `/v1/jobs/${id}`;
  const response = await send({ path }, signal);
  /** @type {Job} */
  const job = await response.json();

  const [outlet, connection, notices, board] = [h("div"), h("div"), h("div", "stack tight wide"), h("div", "group")];
  const status = h("span", { role: "status" });
  const cancel = action("Cancel", "", outlet, () => send({ method: "POST", path: `${path}/cancel` }));
  const remove = deleteButton(path, title(job), "Its history goes too. Its networks stay, under Networks.", () => {
    ticked.set(ticked.get().filter((other) => other !== id));
    go("#/jobs", { replace: true });
  });
  const population = job.kind === "evolve" ? populationPanel(job, signal) : null;
  const phase = latest(signal);

  /** @type {{update: () => void}[]} */
  let live = [];
  if (isActive(job)) {
    const running = phase();
    const [progress, plots] = [progressCard(job, Date.parse(response.headers.get("Date") ?? ""), running), livePlots(job, running)];
    fill(board, progress, notices, plots);
    live = [progress, plots];
  }
  const showStatus = () => {
    fill(status, tag(job.status));
    fill(notices, ...noticesOf(job));
    if (document.activeElement === cancel && !isActive(job)) find("main").focus({ preventScroll: true });
    cancel.hidden = !isActive(job);
    remove.hidden = isActive(job);
    dispatchEvent(new Event("jobs"));
    if (isActive(job)) return;
    live = [];
    const panel = job.kind === "landscape" ? landscapePanel : resultPanel;
    fill(board, ...panel(job, notices, phase(), query));
  };
  const update = () => {
    if (status.textContent !== job.status) showStatus();
    for (const part of [...live, population]) part?.update();
  };
  update();
  attempt(connection, () => follow(job, signal, update, connection));

  const table = job.spec.data?.target && h("span", {}, " · ", link(job.spec.data.dataset ?? "", "its table"));
  return h("div", "stack",
    h("div", "stack tight",
      heading(title(job), h("span", {}, status, ` ${subtitle(job)}`, table),
        h("a", { className: "button", href: againAddress(job) }, "Run again"), button("Compare", () => compare(id)), cancel, remove),
      curl({ path }, { path: `${path}/events` })),
    outlet, connection, h("div", "board", board, population, settingsCard(job)));
}

/** Compares a job with the one that it was made from, or else lets the user pick another. @param {string} id */
function compare(id) {
  const origin = originOf(id).get();
  ticked.set(origin ? [origin, id] : [id]);
  go(origin ? compareAddress(ticked.get()) : "#/jobs");
}

/** Makes a job's error and warnings. Those on how its table was read come last, and may be folded. @param {Job} job */
function noticesOf(job) {
  /** @param {boolean} ofTable */
  const warnings = (ofTable) => (job.warnings ?? []).filter((text) => optionNames.test(text) === ofTable).map((text) => warningWithLinks(job, text));
  return [job.error && Object.assign(warningWithLinks(job, job.error), { role: "alert" }), ...warnings(false), ...fewWarnings(warnings(true))];
}

const specFields = /\b((?:data|network|training|modular|evolution|landscape|budget)\.[a-z_1]+)\b/;

/** Makes a warning in which each field of the spec, and each option of its table, leads to its control. @param {Job} job @param {string} text */
function warningWithLinks(job, text) {
  const pattern = optionNames.test(text) ? optionNames : specFields;
  return warning(...withLinks(text, pattern, (field) => h("a", { href: againAddress(job, field) }, field)));
}
