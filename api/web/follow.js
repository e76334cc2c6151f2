// Keeps a job up to date from its event stream.

import { Refusal, send } from "./api.js";
import { fill, warning } from "./dom.js";
import { isActive } from "./format.js";
import { pause } from "./work.js";

/**
 * Changes job until it ends, connecting again whenever the stream breaks.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @param {() => void} changed
 * @param {Element} outlet says when the stream is broken
 */
export async function follow(job, signal, changed, outlet) {
  while (isActive(job)) {
    try {
      for await (const { name, data } of events({ path: `/v1/jobs/${job.id}/events` }, signal)) {
        // A job counts as ended only with "done", which brings its result.
        if (name === "done" || (name === "progress" && isActive(data))) {
          fill(outlet);
          Object.assign(job, data);
          changed();
        }
      }
    } catch (error) {
      if (signal.aborted || error instanceof Refusal) throw error;
      fill(outlet, warning("The service does not answer. Trying again…"));
    }
    await pause(1000);
  }
}

/**
 * Yields server-sent events until the stream ends. EventSource cannot send the token.
 * @param {Call} call
 * @param {AbortSignal} signal
 */
async function* events(call, signal) {
  const { body } = await send(call, signal);
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (rest + chunk.value).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const block of blocks) {
      const [name, data] = [/^event: ?(.*)/m, /^data: ?([^\n]*)/m].map((line) => line.exec(block)?.[1]);
      if (name && data) yield { name, data: JSON.parse(data) };
    }
  }
}
