// The form that starts a job. The common settings come first, and every other is a click away.

import { addressOf, go } from "./address.js";
import { read } from "./api.js";
import { control } from "./controls.js";
import { curl } from "./curl.js";
import { field, fill, folded, h, link } from "./dom.js";
import { examples } from "./examples.js";
import { title } from "./format.js";
import { flatten, nest } from "./spec.js";
import { state } from "./state.js";
import { action, banner } from "./work.js";

const onTables = {
  kind: "Method", "budget.seconds": "Time limit, seconds", "evolution.max_parameters": "Most parameters", "data.task": "Task", "data.metric": "Metric",
  "data.time": "Hold out the latest by", "data.group": "Keep together by", "data.split": "Other split", "data.window": "Window, rows", "data.series": "Series of a window",
};
const onPatterns = {
  kind: "Method", "network.hidden": "Hidden nodes", "training.learning_rate": "Learning rate", "training.epochs": "Epochs",
  "modular.experts": "Experts", "modular.trainer": "Trainer", "evolution.population": "Population", "evolution.generations": "Generations",
  "landscape.x.weights": "Weights on x", "landscape.x.range": "Range of x", "landscape.y.weights": "Weights on y", "landscape.y.range": "Range of y",
  "landscape.fixed": "Fixed weights", seed: "Seed", name: "Name",
};

const sections = ["job", "budget", "data", "network", "training", "modular", "evolution", "landscape"];

/** @type {Record<string, string[]>} the kinds of job that take each section, where not all do */
const kindsOf = { training: ["backprop", "modular", "evolve"], modular: ["modular", "evolve"], evolution: ["evolve"], landscape: ["landscape"] };

/** The fields that a view sets with controls of its own. */
const ownControls = ["dataset", "target", "ignore", "inputs", "targets", "from"].map((name) => `data.${name}`);

/** @param {string} key @param {Settings} [initial] @returns {State<Settings>} the settings of a job that is being set up */
export const draftOf = (key, initial = {}) => state(`draft:${key}`, initial);

/** @param {string} id @returns {State<string>} the job that it was made from by Run again, if any */
export const originOf = (id) => state(`origin:${id}`, "");

/** @param {object} spec @returns {Call} */
export const submission = (spec) => ({ method: "POST", path: "/v1/jobs", json: spec });

/** @param {object} spec @param {AbortSignal} signal of the view, which the job's takes the place of @param {string} [origin] */
export async function startJob(spec, signal, origin = "") {
  /** @type {Job} */
  const job = await read(submission(spec));
  originOf(job.id).set(origin);
  if (signal.aborted) banner(h("span", {}, link(job.id, title(job)), " has started."));
  else go(addressOf(job.id));
}

/**
 * Returns what the address asks to start from: a job to run again, an example, or nothing.
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 * @returns {Promise<Template | undefined>}
 */
export async function templateOf(query, signal) {
  const example = examples.find(({ spec }) => spec.name === query.get("example"))?.spec;
  if (example) return { key: example.name, name: example.name, settings: flatten(example) };
  if (!query.has("job")) return undefined;
  const path = `/v1/jobs/${encodeURIComponent(query.get("job") ?? "")}`;
  /** @type {[Job, object]} */
  const [job, request] = await Promise.all([read({ path }, signal), read({ path: `${path}/request` }, signal)]);
  return { key: job.id, name: title(job), settings: flatten(request), job };
}

/**
 * @param {object} form
 * @param {State<Settings>} form.draft
 * @param {SpecField[]} form.fields
 * @param {(settings: Settings) => Settings} form.complete adds what the view knows
 * @param {Child} form.first the view's own controls
 * @param {string[]} [form.columns] of the table; patterns have none
 * @param {Job} [form.earlier] the job that is run again
 * @param {string | null} form.focus the field to go straight to
 * @param {AbortSignal} signal
 */
export function jobForm({ draft, fields, complete, first, columns, earlier, focus }, signal) {
  /** @type {Record<string, string>} */
  const labels = columns ? onTables : onPatterns;
  const before = earlier ? flatten(earlier.spec) : {};
  /** @param {string} path */
  const applies = (path) => kindsOf[path.split(".")[0]]?.includes(String(draft.get().kind)) ?? true;
  const spec = () => nest(Object.fromEntries(Object.entries(complete(draft.get())).filter(([path]) => applies(path))));
  const offered = fields.filter(({ path }) => !ownControls.includes(path) && (columns || !/^data\.|encoding/.test(path)));
  /** @param {SpecField} f */
  const made = (f) => Object.assign(control(f, draft, { columns, before: before[f.path] }), { autofocus: f.path === focus });

  const common = Object.keys(labels).flatMap((path) => offered.filter((f) => f.path === path)).map((f) => ({ ...f, element: field(labels[f.path], made(f)) }));
  const others = h("div", "more");
  const [outlet, command] = [h("div"), curl()];
  let shownKind = "";
  const update = () => {
    command.show(submission(spec()));
    if (shownKind === draft.get().kind) return;
    shownKind = String(draft.get().kind);
    for (const { path, element } of common) {
      element.hidden = /** @type {HTMLInputElement} */ (element.control).disabled = !applies(path);
    }
    const rest = offered.filter(({ path }) => !(path in labels) && applies(path));
    const grouped = Object.groupBy(rest, ({ path }) => (path.includes(".") ? path.split(".")[0] : "job"));
    fill(others, ...sections.map((section) => {
      const inSection = grouped[section] ?? [];
      const set = inSection.filter(({ path }) => draft.get()[path] !== undefined).length;
      return inSection.length > 0 && folded(set > 0 ? `${section} (${set} set)` : section,
        () => h("div", "fields wide", ...inSection.map((f) => field(f.path, made(f), f.description))), inSection.some(({ path }) => path === focus));
    }));
  };
  draft.watch(update, signal);
  update();
  return h("form", "card stack", first, h("div", "fields", ...common.map(({ element }) => element)),
    h("div", "stack tight", h("small", {}, "More settings"), others), outlet,
    h("div", "row", action("Start", "primary", outlet, () => startJob(spec(), signal, earlier?.id))), command);
}
