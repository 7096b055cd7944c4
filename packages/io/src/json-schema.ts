/** The JSON Schema of model files, for editors. `pnpm run schema` generates it from the engines' own schemas. */
export async function modelJsonSchema(): Promise<object> {
  return (await import("../model.schema.json")).default;
}
