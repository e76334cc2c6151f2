// Running work that takes time and may fail, and telling the user how it went.

import { button, fill, find, h, problem } from "./dom.js";

/**
 * Runs work for a view, and shows in outlet why it failed, if it does.
 * @param {Element} outlet
 * @param {() => Promise<unknown>} work
 */
export async function attempt(outlet, work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) fill(outlet, problem(error));
  }
}

/** Shows news over any view, until it is dismissed. @param {...Child} children */
export function banner(...children) {
  const element = h("div", "card row", h("div", "grow stack tight", ...children), button("Dismiss", () => element.remove(), "quiet"));
  return find("#banners").appendChild(element);
}

/**
 * Makes a button that does one piece of work at a time.
 * @param {string} label
 * @param {string} className
 * @param {Element} outlet where a failure is shown, or in a banner if the user has left by then
 * @param {() => Promise<unknown>} work
 */
export function action(label, className, outlet, work) {
  const element = h("button", className, label);
  element.addEventListener("click", async (event) => {
    event.preventDefault();
    if (event.detail > 1 || element.ariaBusy || element.form?.reportValidity() === false) return;
    element.ariaBusy = "true";
    await attempt(fill(outlet), work);
    element.ariaBusy = null;
    if (!outlet.isConnected && outlet.hasChildNodes()) banner(h("b", {}, `${label} failed`), outlet);
  });
  return element;
}

/** Keeps the second half of a double click from hitting whatever the first half brought under the pointer. */
export function ignoreStrayClicks() {
  /** @type {EventTarget | null} */
  let first = null;
  addEventListener("click", (event) => {
    const control = /** @type {Element} */ (event.target).closest("a, button");
    if (event.detail <= 1) first = control;
    if (control === null || control === first) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}

/**
 * Returns a function that gives a new signal, and aborts the one that it gave before.
 * @param {AbortSignal} signal aborts them all
 */
export function latest(signal) {
  let current = new AbortController();
  return () => {
    current.abort();
    current = new AbortController();
    return AbortSignal.any([signal, current.signal]);
  };
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Returns a function that asks for work to be done. Requests made while it
 * runs, or in the rest that follows, are served together by one more run.
 * @param {number} rest in milliseconds; longer after slow work, to spare the service
 * @param {() => Promise<unknown>} work
 */
export function paced(rest, work) {
  let wanted = false;
  let busy = false;
  return async () => {
    wanted = true;
    if (busy) return;
    for (busy = true; wanted;) {
      wanted = false;
      const start = performance.now();
      await work();
      if (rest > 0) await pause(Math.max(rest, 2 * (performance.now() - start)));
    }
    busy = false;
  };
}
