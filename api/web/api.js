// Requests to the service. The token leaves the browser only in the Authorization header.

import { h } from "./dom.js";

export const needsToken = document.documentElement.dataset.access === "token";

export const hasToken = () => sessionStorage.getItem("token") !== null;

/** @param {string} token kept until the tab closes */
export const setToken = (token) => sessionStorage.setItem("token", token);

/** @param {string} token which goes as UTF-8, since fetch takes a header as bytes */
export const authorization = (token) => ({ Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` });

/** A request that the service answered with a problem. */
export class Refusal extends Error {
  /** @param {string} detail @param {number} status */
  constructor(detail, status) {
    super(detail);
    this.status = status;
  }
}

/** @param {string} path @param {Query} query whose null and undefined values are left out, and whose lists repeat */
export function url(path, query) {
  const search = new URLSearchParams(Object.entries(query).flatMap(([name, values]) => [values ?? []].flat().map((value) => [name, String(value)])));
  return search.size > 0 ? `${path}?${search}` : path;
}

/**
 * Sends a call. If the token is refused, it is forgotten and the window gets a "locked" event.
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @param {Record<string, string>} [headers]
 */
export async function send(call, signal, headers = {}) {
  const token = sessionStorage.getItem("token");
  headers = { ...headers, ...(token !== null && authorization(token)), ...(call.accept && { Accept: call.accept }) };
  const response = await fetch(call.path, { method: call.method, headers, body: await bodyOf(call), signal }).catch(async () => {
    signal?.throwIfAborted();
    const up = await fetch("/healthz").then(({ ok }) => ok, () => false);
    throw new Error(up ? "The request broke off, though the service is running. Try again." : "The service did not answer. Is it still running?");
  });
  if (response.ok) return response;
  if (response.status === 401 && token !== null && token === sessionStorage.getItem("token")) {
    sessionStorage.removeItem("token");
    dispatchEvent(new Event("locked"));
  }
  const { detail } = await response.json().catch(() => ({}));
  signal?.throwIfAborted();
  throw new Refusal(detail ?? `The service answered ${response.status}.`, response.status);
}

/** @param {Call} call */
async function bodyOf({ file, json }) {
  if (!file) return json === undefined ? null : JSON.stringify(json);
  const form = new FormData();
  form.set("file", await file.open());
  return form;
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
  for (let cursor; ;) {
    /** @type {List<T>} */
    const page = await read({ path: url(path, { limit: 1000, cursor }) }, signal);
    items.push(...page.items);
    if (!page.next) return items;
    cursor = page.next;
  }
}

/** @param {Call} call whose answer becomes a file */
export async function download(call) {
  const blob = await (await send(call)).blob();
  const href = URL.createObjectURL(blob);
  h("a", { href, download: call.saveAs }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return blob;
}

/**
 * Shows the answer to a call in an image, with no blank moment in between.
 * @param {HTMLImageElement} image
 * @param {Call} call
 * @param {AbortSignal} signal
 */
export async function showImage(image, call, signal) {
  const href = URL.createObjectURL(await (await send(call, signal)).blob());
  image.src = href;
  await image.decode().catch(() => {}); // it fails only if another picture took its place
  URL.revokeObjectURL(href);
}
