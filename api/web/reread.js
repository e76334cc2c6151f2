// Reads a table's file again with other options, and puts the new table in the old one's place.

import { Refusal, send } from "./api.js";
import { curl } from "./curl.js";
import { folded, h } from "./dom.js";
import { chosen } from "./dropzone.js";
import { draftOf } from "./jobform.js";
import { readingFields, setTypesIn } from "./reading.js";
import { state } from "./state.js";
import { arrive, readingOf, sources, upload, uploadCall } from "./upload.js";
import { action } from "./work.js";

/**
 * Makes the panel. Its offer method opens it at an option, and apply presses its button.
 * @param {Dataset} dataset
 * @param {State<Settings>} draft the job that is being set up, which carries over
 * @param {AbortSignal} signal
 */
export function rereadPanel(dataset, draft, signal) {
  const reading = state(`next reading:${dataset.id}`, /** @type {Reading} */ ({ ...readingOf(dataset.id).get(), name: dataset.name || undefined }));
  const held = sources.get(dataset.id);
  const picker = h("input", { type: "file", required: !held, ariaLabel: "The table's file" });
  const file = () => (picker.files?.[0] ? chosen(picker.files[0]) : held ?? chosen(new File([], "table.csv")));
  const [outlet, command] = [h("div"), curl(uploadCall(file(), reading.get()))];
  const again = action("Read the file again", "primary", outlet, async () => {
    const source = file();
    const next = await upload(source, reading.get());
    draftOf(next.id).set(draft.get());
    // A file of another name and size may be another table, picked by mistake.
    if (source.name === held?.name || (next.rows === dataset.rows && next.columns.length === dataset.columns.length)) await discard(dataset);
    arrive(next, signal, { replace: true });
  });
  const about = held ? `The page still has ${held.name}. If it has changed, choose it again.` : "The service keeps no files, so choose this table's file again.";
  const panel = folded("Read the file differently", () => h("form", "stack tight",
    readingFields(reading, dataset.warnings?.join("\n") ?? "", signal),
    h("small", {}, `${about} The new table replaces this one, unless a job uses it.`),
    outlet, h("div", "row", picker, again), command));
  reading.watch(() => command.show(uploadCall(file(), reading.get())), signal);
  /** @param {string} option as a warning names it @returns {HTMLElement} its control; a type needs none, and is set */
  const offer = (option) => {
    panel.unfold();
    setTypesIn(reading, option);
    return panel.querySelector(`[name="${option.split("=")[0]}"]`) ?? again;
  };
  const apply = () => {
    panel.unfold();
    again.focus();
    again.click();
  };
  return Object.assign(panel, { reading, offer, apply });
}

/** @param {Dataset} dataset which stays if a job needs it */
const discard = ({ id }) => send({ method: "DELETE", path: `/v1/datasets/${id}` }).catch((error) => {
  if (!(error instanceof Refusal)) throw error;
});
