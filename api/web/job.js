// One job: its progress while it runs, and then what it made.

import { events, read, Refusal, send } from "./api.js";
import { curl } from "./curl.js";
import { action, attempt, fill, h, pause, problem, tag, warning } from "./dom.js";
import { isActive, subtitle, title } from "./format.js";
import { landscapePanel } from "./landscape.js";
import { networkPanel } from "./network.js";
import { jobPlots } from "./plots.js";
import { populationPanel } from "./population.js";
import { summary } from "./summary.js";

/** @param {object} spec @returns {Call} */
export const submission = (spec) => ({ method: "POST", path: "/v1/jobs", json: spec });

/** @param {object} spec */
export async function startJob(spec) {
  /** @type {Job} */
  const { id } = await read(submission(spec));
  location.hash = `#/jobs/${id}`;
}

/** @param {AbortSignal} signal @param {string} id */
export async function jobView(signal, id) {
  const path = `/v1/jobs/${id}`;
  /** @type {Job} */
  const job = await read({ path }, signal);
  document.title = `${title(job)} · Netbreed`;

  /** @type {Call} */
  const cancelling = { method: "POST", path: `${path}/cancel` };
  /** @type {Call} */
  const deleting = { method: "DELETE", path };
  const [outlet, figures, notices, product] = [h("div"), h("div", "card stack"), h("div", "stack tight"), h("div", "group")];
  const status = h("span", { role: "status" });
  const command = curl();
  const cancel = action("Cancel", "", outlet, () => send(cancelling));
  const remove = action("Delete", "quiet", outlet, async () => {
    if (!confirm(`Delete “${title(job)}” and its history? Its networks are kept.`)) return;
    await send(deleting);
    location.hash = "#/";
  });
  const plots = jobPlots(job, signal);
  const population = job.kind === "evolve" ? populationPanel(job, signal) : null;

  const showStatus = () => {
    const active = isActive(job);
    fill(status, tag(job.status));
    fill(notices, job.error && problem(job.error), ...(job.warnings ?? []).map(warning));
    cancel.hidden = !active;
    remove.hidden = active;
    command.show({ path }, ...(active ? [{ path: `${path}/events` }, cancelling] : [deleting]));
    dispatchEvent(new Event("jobs"));
    if (!job.result) return;
    const panel = job.kind === "landscape" ? landscapePanel : networkPanel;
    attempt(product, async () => fill(product, await panel(job, signal)));
  };
  const update = () => {
    if (status.textContent !== job.status) showStatus();
    fill(figures, ...summary(job));
    plots.update();
    population?.update();
  };
  update();
  attempt(outlet, () => follow(job, signal, update, outlet));

  return h("div", "stack",
    h("header", "stack tight",
      h("div", "row", h("h1", {}, title(job)), status, h("span", "muted grow", subtitle(job)), cancel, remove),
      command),
    outlet, figures, notices, h("div", "board", plots, product, population));
}

/**
 * Keeps job up to date until it ends, connecting again whenever the stream breaks.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @param {() => void} changed
 * @param {Element} outlet
 */
async function follow(job, signal, changed, outlet) {
  while (isActive(job)) {
    try {
      for await (const { name, data } of events({ path: `/v1/jobs/${job.id}/events` }, signal)) {
        // A job counts as ended only with "done", which brings its result.
        if (name === "done" || (name === "progress" && isActive(data))) {
          outlet.querySelector(".reconnecting")?.remove();
          Object.assign(job, data);
          changed();
        }
      }
    } catch (error) {
      if (signal.aborted || error instanceof Refusal) throw error;
      fill(outlet, h("p", "notice reconnecting", "The service does not answer. Trying again…"));
    }
    await pause(1000);
  }
}
