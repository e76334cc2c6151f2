// The form that starts a job on patterns: an example, or an earlier job, with changes.

import { control } from "./controls.js";
import { field, h, heading } from "./dom.js";
import { draftOf, jobForm, templateOf } from "./jobform.js";
import { menu } from "./menu.js";
import { specFields } from "./schema.js";

/** @type {View} */
export async function patternsView(signal, _, query) {
  const [template, fields] = await Promise.all([templateOf(query, signal), specFields()]);
  const initial = template?.settings ?? { kind: "backprop" };
  const draft = draftOf(template?.key ?? "patterns", initial);

  /** @param {Settings} settings which keep typed patterns even while others are chosen */
  const complete = (settings) => (settings["data.dataset"] ? { ...settings, "data.inputs": undefined, "data.targets": undefined } : settings);
  // A formula has no patterns, and those of data.from are too many to show.
  const editable = !initial["landscape.expression"] && !initial["data.from"];
  return h("div", "stack",
    heading(template ? `Run “${template.name}” with changes` : "Learn patterns", "What you leave on automatic adapts to what you set."),
    jobForm({ draft, fields, complete, earlier: template?.job, focus: query.get("field"), first: editable && patternFields(draft, fields) }, signal));
}

/** @param {State<Settings>} draft @param {SpecField[]} fields */
function patternFields(draft, fields) {
  const typed = h("fieldset", "fields wide", ...fields.filter(({ items }) => items?.items).map((f) =>
    field(f.path === "data.inputs" ? "Inputs" : "Targets", control(f, draft, {}), "A line for each pattern, with spaces between its numbers.")));
  const show = () => void (typed.hidden = typed.disabled = Boolean(draft.get()["data.dataset"]));
  const gates = menu([["and", "AND"], ["or", "OR"], ["xor", "XOR"], [undefined, "my own"]], draft.get()["data.dataset"], (gate) => {
    draft.set({ ...draft.get(), "data.dataset": gate });
    show();
  }, { name: "data.dataset" });
  show();
  return h("div", "stack", h("div", "fields", field("Patterns", gates)), typed);
}
