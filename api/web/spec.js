// A job's spec as flat settings, such as {"training.epochs": 5}, which forms and comparisons work on.

/** @param {unknown} value @returns {value is object} */
const isSection = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * Returns the fields that are set. An empty section stays, as {}, since it can have a meaning.
 * @param {object} spec
 * @param {string} [prefix]
 * @returns {Settings}
 */
export function flatten(spec, prefix = "") {
  return Object.fromEntries(Object.entries(spec).flatMap(([name, value]) => {
    const path = prefix + name;
    if (value === null || (path === "name" && !value)) return [];
    if (!isSection(value) || path === "landscape.fixed") return [[path, value]];
    const inner = Object.entries(flatten(value, `${path}.`));
    return inner.length > 0 ? inner : [[path, {}]];
  }));
}

/** @param {Settings} settings @returns {object} the spec */
export function nest(settings) {
  const spec = {};
  for (const [path, value] of Object.entries(settings)) {
    if (value === undefined) continue;
    const names = path.split(".");
    const last = /** @type {string} */ (names.pop());
    const section = names.reduce((outer, name) => (outer[name] ??= {}), /** @type {Record<string, any>} */ (spec));
    section[last] ??= structuredClone(value);
  }
  return spec;
}

/** @param {unknown} value a name, a list of names, or nothing @returns {string[]} */
export const listOf = (value) => /** @type {string[]} */ ([value ?? []].flat());

/** @param {unknown} value @returns {string} as a field takes it */
export function spell(value) {
  if (Array.isArray(value)) return value.length === 0 ? "none" : value.map((item) => listOf(item).join(" ")).join(Array.isArray(value[0]) ? "\n" : ", ");
  return isSection(value) ? Object.entries(value).map((pair) => pair.join("=")).join(", ") : String(value ?? "");
}
