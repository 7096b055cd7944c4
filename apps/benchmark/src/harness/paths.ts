import { join } from "node:path";

/** A path from the repository's root. The benchmark runs from its bundle in apps/benchmark/dist. */
export function fromRoot(path: string): string {
  return join(import.meta.dirname, "../../..", path);
}
