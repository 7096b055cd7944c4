import { writeFileSync } from "node:fs";
import { buildJsonSchema } from "./json-schema";

writeFileSync(new URL("../model.schema.json", import.meta.url), JSON.stringify(await buildJsonSchema()));
