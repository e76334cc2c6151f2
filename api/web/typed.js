// Numbers and lists as people type them. What cannot be read is an error, never a guess.

/** @param {string} text with a point or a comma as its decimal mark */
export function parseNumber(text) {
  text = text.trim().replace("−", "-");
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) throw ambiguous(text, "");
  const number = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text.replace(",", ".")) : NaN;
  if (!Number.isFinite(number)) throw new Error(text ? `“${text}” is not a number` : "a number is needed");
  return number;
}

/** @param {string} text numbers between commas or spaces @param {boolean} [whole] if so, no comma is a decimal mark */
export function parseNumbers(text, whole = false) {
  const unsure = !whole && text.split(/,?[\s;]+/).find((word) => /^[+−-]?\d+,\d+$/.test(word));
  if (unsure) throw ambiguous(unsure, " ");
  return text.split(/[\s,;]+/).filter(Boolean).map(parseNumber);
}

/** @param {string} text with one comma @param {string} mark what the comma stands for, if not a decimal point */
const ambiguous = (text, mark) => new Error(`“${text}” could be ${text.replace(",", mark)} or ${text.replace(",", ".")}; type one of those`);

/** @param {string} text */
export const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);

/**
 * Reads a field, and marks it invalid if parse throws.
 * @template T
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {(text: string) => T} parse
 */
export function parsed(input, parse) {
  try {
    input.setCustomValidity("");
    return parse(input.value);
  } catch (error) {
    input.setCustomValidity(/** @type {Error} */ (error).message);
    return undefined;
  }
}
