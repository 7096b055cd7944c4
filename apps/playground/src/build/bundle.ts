import { join } from "node:path";
import { build } from "esbuild";

export const ROOT: string = join(import.meta.dirname, "../../../../");

/** The module `contents` and all that it imports, as one minified script for a browser. Paths start at the root. */
export async function bundle(contents: string, define: Record<string, string> = {}): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT, loader: "ts" },
    // Its `paths` lead to the packages' sources.
    tsconfig: `${ROOT}tsconfig.json`,
    bundle: true,
    platform: "browser",
    format: "iife",
    target: "esnext",
    minify: true,
    write: false,
    logLevel: "error",
    define,
  });
  return outputFiles[0].text;
}
