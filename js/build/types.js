// TypeScript types from a JSON Schema, for the parts of JSON Schema that ours use.

/** @typedef {Record<string, any>} Schema */

/** @type {Record<string, string>} */
const SIMPLE = {
  integer: "number",
  number: "number",
  string: "string",
  boolean: "boolean",
  null: "null",
};

/** @param {Record<string, Schema>} definitions */
export function declarations(definitions) {
  return Object.entries(definitions)
    .map(([name, schema]) => {
      const comment = schema.description ? `/** ${schema.description} */\n` : "";
      return `${comment}export type ${name} = ${typeOf(schema)};\n`;
    })
    .join("\n");
}

/**
 * @param {Schema} schema
 * @returns {string}
 */
function typeOf(schema) {
  if (schema.$ref) return schema.$ref.split("/").at(-1);
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.enum) return schema.enum.map(JSON.stringify).join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(typeOf).join(", ")}]`;
  if (schema.type === "array") return `Array<${typeOf(schema.items ?? {})}>`;
  if (schema.properties) {
    const lines = Object.entries(schema.properties).map(
      ([key, value]) => `  ${key}${schema.required?.includes(key) ? "" : "?"}: ${typeOf(value)};\n`,
    );
    return `{\n${lines.join("")}}`;
  }
  if (schema.type === "object")
    return `Record<string, ${typeOf(schema.additionalProperties ?? {})}>`;
  if (schema.type in SIMPLE) return SIMPLE[schema.type];
  if (Object.keys(schema).every((key) => key === "default")) return "unknown";
  throw new Error(`no TypeScript type is known for ${JSON.stringify(schema)}`);
}
