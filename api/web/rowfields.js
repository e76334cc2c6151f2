// The columns that a network reads, each with a typical value to start from.

const day = 86_400_000;

/** @param {Network} network @returns {RowField[]} */
export function rowFields({ inputs, ranges = [], structure }) {
  if (!inputs) return Array.from({ length: structure.inputs }, (_, i) => ({ name: `x${i + 1}`, type: "number", typical: "0" }));
  /** @type {Map<string, RowField>} */
  const fields = new Map();
  for (const [i, input] of inputs.entries()) {
    const { column: name = input.name, summary } = input.window ?? {};
    if (!summary || (!fields.has(name) && ["mean", "min", "max"].includes(summary))) {
      fields.set(name, { name, type: input.type, categories: input.categories, typical: typical(input, ranges[i]) });
    }
  }
  for (const { window: { column, series, offset = 0 } = {} } of inputs) {
    if (column && !fields.has(column)) fields.set(column, { name: column, type: "number", typical: String(offset) });
    if (series && !fields.has(series)) fields.set(series, { name: series, type: "text", typical: "" });
  }
  return [...fields.values()];
}

/** @param {NetworkInput} input @param {NetworkRange} [range] */
function typical({ type, categories = [], origin = "1970-01-01", fill = 0, offset = 0 }, { mode = "", quantiles = [fill] } = {}) {
  if (type === "category") return categories.includes(mode) ? mode : (categories[0] ?? "");
  if (type === "date") {
    /** @param {number} days */
    const moment = (days) => new Date(Math.round((Date.parse(origin) + days * day) / 1000) * 1000);
    const hasTime = quantiles.some((days) => moment(days).getTime() % day !== 0);
    return moment(fill).toISOString().slice(0, hasTime ? 19 : 10).replace("T", " ");
  }
  if (type === "time") return [fill / 3600, (fill / 60) % 60, fill % 60].map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
  return String(offset + Number(fill.toPrecision(5)));
}
