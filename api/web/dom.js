// Building blocks of the views. Text only ever enters the page as text nodes.

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties its class, or any of its properties
 * @param {...Child} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  return fill(element, ...children);
}

/**
 * Replaces what an element holds.
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/** @param {string} selector of an element that index.html has */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} title @param {...Child} children */
export const card = (title, ...children) => h("section", "card stack tight", h("h2", {}, title), ...children);

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", { className: "field", title: label }, h("span", {}, label), control);

/** @param {string[]} values @param {string} [chosen] */
export const options = (values, chosen) => values.map((value) => new Option(value, value, false, value === chosen));

/** @param {string} kind a job's status or a column's type */
export const tag = (kind) => h("span", `tag ${kind}`, kind);

/** @param {string} text */
export const warning = (text) => h("p", "notice", text);

/** @param {unknown} error */
export const problem = (error) => h("p", { className: "notice", role: "alert" }, error instanceof Error ? error.message : String(error));

/** @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  return h("table", {},
    h("thead", {}, h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", {}, ...rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))))));
}

/** @param {[name: string, fraction: number, figure: string][]} rows */
export function bars(rows) {
  return h("div", "bars", ...rows.flatMap(([name, value, figure]) =>
    [h("span", { title: name }, name), h("progress", { value, ariaHidden: "true" }), h("span", {}, figure)]));
}

/**
 * Runs work, and shows in outlet why it failed, if it does.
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

/**
 * Makes a button that does one piece of work at a time.
 * @param {string} label
 * @param {string} className
 * @param {Element} outlet where a failure is shown
 * @param {() => Promise<unknown>} work
 */
export function action(label, className, outlet, work) {
  const button = h("button", className, label);
  button.addEventListener("click", async (event) => {
    event.preventDefault();
    if (button.ariaBusy || button.form?.reportValidity() === false) return;
    button.ariaBusy = "true";
    await attempt(fill(outlet), work);
    button.ariaBusy = null;
  });
  return button;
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
