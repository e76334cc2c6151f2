// A card that shows a picture which the service draws.

import { download, showImage, url } from "./api.js";
import { curl } from "./curl.js";
import { button, fill, h } from "./dom.js";
import { theme } from "./theme.js";
import { action, attempt, paced } from "./work.js";

/** Below this many pixels, the text of a full-sized plot is too small to read. */
const narrow = 430;

/** Makes a button that fills the screen with a card, or leaves it. @param {() => HTMLElement} card @param {string} name */
export function fullScreenButton(card, name) {
  const toggle = button("Full screen", () => {
    card().onfullscreenchange = () => (toggle.textContent = document.fullscreenElement ? "Close" : "Full screen");
    return document.fullscreenElement ? document.exitFullscreen() : card().requestFullscreen();
  }, "quiet");
  return document.fullscreenEnabled && Object.assign(toggle, { ariaLabel: `Show the ${name} at full screen` });
}

/**
 * Makes the card. It is drawn once its width is known, and again when its refresh method is called.
 * @param {{name: string, alt: string, path: string, stem: string, query?: () => Query, menus?: Child[], rest?: number}} plot
 * @param {AbortSignal} signal
 */
export function plotCard({ name, alt, path, stem, query = () => ({}), menus = [], rest = 0 }, signal) {
  const [image, outlet, command] = [h("img", { alt }), h("div"), curl()];
  /** @type {string | undefined} */
  let size;
  /** @param {string} format @param {Query} [more] @returns {Call} */
  const call = (format, more) => ({ path: url(path, { ...query(), format, theme: theme(), ...more }), saveAs: `${stem}-${name}.${format}` });
  const refresh = paced(rest, () => attempt(outlet, async () => {
    if (!size) return;
    command.show(call("svg"));
    await showImage(image, call("svg", { size }), signal);
    fill(outlet);
  }));
  const saves = ["svg", "png"].map((format) => Object.assign(action(format.toUpperCase(), "quiet", outlet, () => download(call(format))),
    { ariaLabel: `Download the ${name} plot as ${format.toUpperCase()}` }));
  /** @type {HTMLElement} */
  const card = h("figure", "card plot", image, outlet,
    h("div", { className: "row menus", onchange: refresh }, ...menus),
    h("footer", {}, command, h("div", "row", fullScreenButton(() => card, `${name} plot`), ...saves)));

  const observer = new ResizeObserver(([{ contentRect: { width } }]) => {
    const fitting = width < narrow ? "small" : "medium";
    if (width === 0 || fitting === size) return;
    size = fitting;
    refresh();
  });
  observer.observe(card);
  signal.addEventListener("abort", () => observer.disconnect());
  addEventListener("theme", refresh, { signal });
  return Object.assign(card, { refresh });
}
