// A table's columns, and the form that starts a job on it.

import { read } from "./api.js";
import { curl } from "./curl.js";
import { action, card, field, fill, h, table, tag, warning } from "./dom.js";
import { count, plural } from "./format.js";
import { startJob, submission } from "./job.js";
import { remedies, uploadCall, uploads } from "./upload.js";

const longestName = 200;

/** @param {AbortSignal} signal @param {string} id */
export async function datasetView(signal, id) {
  const call = { path: `/v1/datasets/${id}` };
  /** @type {Dataset} */
  const dataset = await read(call, signal);
  const warnings = dataset.warnings ?? [];
  const upload = uploads.get(id);
  const rereading = h("div", "stack tight");
  if (upload) fill(rereading, remedies(upload, warnings.join("\n"), rereading));
  document.title = `${dataset.name || id} · Netbreed`;
  return h("div", "stack",
    h("header", "stack tight",
      h("h1", {}, dataset.name || dataset.id),
      h("p", "muted", `${plural(dataset.rows, "row")} · ${plural(dataset.columns.length, "column")}`),
      curl(upload ? uploadCall(upload) : call)),
    h("div", "stack tight", ...warnings.map(warning)),
    rereading.hasChildNodes() && h("details", "rereading", h("summary", {}, "Read the file differently"), rereading),
    jobForm(dataset));
}

/** @param {Dataset} dataset */
function jobForm({ id, name, columns }) {
  const likelyTarget = columns.findLast(({ type }) => type === "number" || type === "category");
  const choices = columns.map((column) => {
    const disabled = column.type === "ignored";
    return {
      column,
      target: h("input", { type: "radio", name: "target", value: column.name, checked: column === likelyTarget, required: true, disabled }),
      input: h("input", { type: "checkbox", checked: !disabled, disabled, ariaLabel: `Learn from ${column.name}` }),
    };
  });
  const kind = h("select", { name: "kind" },
    new Option("Breed many", "evolve"), new Option("Train one", "backprop"), new Option("Train experts", "modular"));
  const seconds = h("input", { type: "number", name: "seconds", min: "1", placeholder: "default" });
  const size = h("input", { type: "number", name: "parameters", min: "1", placeholder: "default" });
  const command = curl();

  const spec = () => {
    const target = choices.find((choice) => choice.target.checked)?.column.name;
    const ignore = choices.filter(({ input }) => !input.checked && !input.disabled).map(({ column }) => column.name);
    return {
      kind: kind.value,
      name: [...`${name || id}: ${target}`.replace(/\p{Cc}/gu, " ")].slice(0, longestName).join(""),
      data: { dataset: id, target, ...(ignore.length > 0 && { ignore }) },
      ...(seconds.value && { budget: { seconds: seconds.valueAsNumber } }),
      ...(size.value && !size.disabled && { evolution: { max_parameters: size.valueAsNumber } }),
    };
  };
  const update = () => {
    for (const { target, input } of choices) {
      input.hidden = target.checked;
      input.disabled = target.disabled || target.checked;
    }
    size.disabled = kind.value !== "evolve";
    command.show(submission(spec()));
  };
  update();

  const rows = choices.map(({ column, target, input }) => [
    h("label", {}, target, column.name),
    h("div", "row", tag(column.type), column.reason && h("small", {}, column.reason)),
    column.missing > 0 ? count(column.missing) : "–",
    input,
  ]);
  const outlet = h("div");
  return h("form", { className: "stack", oninput: update },
    card("Which column should the network predict?", h("div", "scroll columns", table(["Target", "Type", "Missing", "Input"], rows))),
    card("How should it be found?",
      h("div", "fields", field("Method", kind), field("Time limit, seconds", seconds), field("Most parameters", size)),
      outlet,
      h("div", "row", action("Start", "primary", outlet, () => startJob(spec()))),
      command));
}
