// Requests to the service. The token leaves the browser only in the Authorization header.

import { h } from "./dom.js";

export const needsToken = document.documentElement.dataset.access === "token";

export const hasToken = () => sessionStorage.getItem("token") !== null;

/** @param {string | null} token kept until the tab closes; null forgets it */
export function setToken(token) {
  if (token === null) sessionStorage.removeItem("token");
  else sessionStorage.setItem("token", token);
}

/** A request that the service answered with a problem. */
export class Refusal extends Error {}

/**
 * Sends a call. If the token is refused, it is forgotten and the window gets a "locked" event.
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @param {Record<string, string>} [headers]
 */
export async function send(call, signal, headers = {}) {
  if (hasToken()) headers = { ...headers, Authorization: `Bearer ${sessionStorage.getItem("token")}` };
  const body = call.file ?? (call.json === undefined ? null : JSON.stringify(call.json));
  if (call.file) headers = { ...headers, "Content-Type": "text/csv" };
  const response = await fetch(call.path, { method: call.method, headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The service did not answer. Is it still running?");
  });
  if (response.ok) return response;
  if (response.status === 401 && hasToken()) {
    setToken(null);
    dispatchEvent(new Event("locked"));
  }
  const { detail } = await response.json().catch(() => ({}));
  signal?.throwIfAborted();
  throw new Refusal(detail ?? `The service answered ${response.status}.`);
}

/**
 * Sends a call and returns its JSON.
 * @template T
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export const read = async (call, signal) => (await send(call, signal)).json();

/**
 * Returns every item of a list.
 * @template T
 * @param {string} path
 * @param {AbortSignal} signal
 */
export async function readAll(path, signal) {
  /** @type {T[]} */
  const items = [];
  for (let query = new URLSearchParams({ limit: "1000" }); ;) {
    /** @type {List<T>} */
    const page = await read({ path: `${path}?${query}` }, signal);
    items.push(...page.items);
    if (!page.next) return items;
    query.set("cursor", page.next);
  }
}

/** @param {Call} call whose answer becomes a file */
export async function download(call) {
  const href = URL.createObjectURL(await (await send(call)).blob());
  h("a", { href, download: call.saveAs }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Shows the answer to a call in an image, with no blank moment in between.
 * @param {HTMLImageElement} image
 * @param {Call} call
 * @param {AbortSignal} signal
 */
export async function showImage(image, call, signal) {
  const url = URL.createObjectURL(await (await send(call, signal)).blob());
  image.src = url;
  await image.decode().catch(() => {}); // it fails only if another picture took its place
  URL.revokeObjectURL(url);
}

/**
 * Yields server-sent events until the stream ends. EventSource cannot send the token.
 * @param {Call} call
 * @param {AbortSignal} signal
 */
export async function* events(call, signal) {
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
