// The probability from which a network of two classes answers the positive one.

import { addressOf, go } from "./address.js";
import { read, url } from "./api.js";
import { curl } from "./curl.js";
import { button, card, field, figures, fill, h } from "./dom.js";
import { figure, percent } from "./format.js";
import { rowsOf } from "./scores.js";
import { state } from "./state.js";
import { action, attempt, paced } from "./work.js";

/** @param {Network} network @returns {State<number | null>} null while it is the network's own */
export const thresholdOf = ({ id }) => state(`threshold:${id}`, /** @type {number | null} */ (null));

/**
 * @param {Network} network
 * @param {AbortSignal} signal
 * @param {Job} [job] on whose held-out rows the effect is shown
 */
export function thresholdCard(network, signal, job) {
  const output = network.outputs?.[0];
  if (output?.classes?.length !== 2) return null;
  const { positive = output.classes[1], threshold: own = 0.5 } = output;
  const threshold = thresholdOf(network);
  const slider = h("input", { type: "range", name: "threshold", min: "0.01", max: "0.99", step: "0.01", oninput: () => threshold.set(slider.valueAsNumber) });
  const [label, effect, outlet, command] = [field("", slider), h("div", "stack tight"), h("div"), curl()];

  const save = action("Save as a new network", "", outlet, async () => {
    /** @type {Network} */
    const saved = await read({ method: "POST", path: "/v1/networks", json: { ...network, outputs: [{ ...output, threshold: threshold.get() }] } });
    if (!signal.aborted) go(addressOf(saved.id));
  });
  const moved = h("div", "stack tight",
    h("small", {}, `Tried rows and scored files now use this threshold. Downloads and aliases keep ${figure(own)}, unless you save it.`),
    h("div", "row", save, button("Reset", () => {
      threshold.set(null);
      slider.focus();
    }, "quiet")));
  const score = paced(50, () => attempt(effect, async () => {
    if (!job) return;
    const call = { path: url(`/v1/jobs/${job.id}/score`, { network: network.id, threshold: threshold.get() }) };
    command.show(call);
    fill(effect, ...describe(job, positive, await read(call, signal)));
  }));
  const show = () => {
    const value = threshold.get() ?? own;
    slider.valueAsNumber = value;
    fill(label.children[0], `Answer “${positive}” from a probability of ${figure(value)}`);
    moved.hidden = threshold.get() === null;
    score();
  };
  threshold.watch(show, signal);
  show();
  return card("Threshold", label, effect, moved, outlet, job && command);
}

/** @param {Job} job @param {string} positive @param {Score} score */
function describe(job, positive, score) {
  const { precision, recall } = score.per_class?.[positive] ?? {};
  return [
    figures([["Recall", percent(recall), "of them are found"], ["Precision", percent(precision), "of such answers are right"], ["Accuracy", percent(1 - (score.error_rate ?? 0))]]),
    h("small", {}, `On ${rowsOf(job, score)}${job.spec.data?.time ? ", which the network may have learnt from since it was scored" : ""}.`),
  ];
}
