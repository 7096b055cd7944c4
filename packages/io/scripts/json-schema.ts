import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { ENGINES } from "../src/kinds";

/** One schema for all kinds. It chooses by `kind`, so that an editor reports the faults of that kind alone. */
export async function buildJsonSchema(): Promise<object> {
  const kinds = await Promise.all(
    Object.entries(ENGINES).map(async ([kind, load]) => [kind, (await load()).schema] as const),
  );
  const { $schema, $defs } = toJsonSchema(v.unknown(), {
    definitions: Object.fromEntries(kinds),
    // JSON has no infinite numbers, and the engines make the checks that a schema can't state.
    ignoreActions: ["finite", "safe_integer", "check"],
    overrideAction: ({ valibotAction, jsonSchema }) =>
      valibotAction.type === "safe_integer" ? { ...jsonSchema, type: "integer" } : undefined,
  });
  return {
    $schema,
    title: "liftpgm model",
    type: "object",
    required: ["kind", "version"],
    properties: { kind: { enum: Object.keys(ENGINES) } },
    allOf: kinds.map(([kind]) => ({
      if: { required: ["kind"], properties: { kind: { const: kind } } },
      // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
      then: { $ref: `#/$defs/${kind}` },
    })),
    $defs,
  };
}
