import { fileURLToPath } from "node:url";

/** A path from the repository's root. The benchmark runs from its bundle in apps/benchmark/dist. */
export function fromRoot(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}
