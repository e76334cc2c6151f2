// The fields of a spec, from the API's own description, so that every one has a control.

import { read } from "./api.js";

/** @type {SpecField[] | undefined} */
let fields;

export async function specFields() {
  if (!fields) {
    /** @type {{definitions: Record<string, Schema>}} */
    const { definitions } = await read({ path: "/swagger/doc.json" });
    /** @param {Schema} schema @param {string} path @returns {SpecField[]} */
    const walk = (schema, path) => {
      const full = { ...definitions[schema.allOf?.[0].$ref.split("/").pop() ?? ""], ...schema };
      if (!full.properties) return [{ ...full, path }];
      return Object.entries(full.properties).flatMap(([name, inner]) => walk(inner, path ? `${path}.${name}` : name));
    };
    fields = walk(definitions.Spec, "");
  }
  return fields;
}
