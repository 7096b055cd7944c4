import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export const ROOT: string = fileURLToPath(new URL("../../../../", import.meta.url));

/** The module `contents` and all that it imports, as one minified script for a browser. Paths start at the root. */
export async function bundle(contents: string, define: Record<string, string> = {}): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT, loader: "ts" },
    // Its `paths` lead to the packages' sources.
    tsconfig: `${ROOT}tsconfig.json`,
    bundle: true,
    platform: "browser",
    format: "iife",
    target: "es2023",
    minify: true,
    write: false,
    logLevel: "error",
    define,
  });
  return outputFiles[0].text;
}
