import { readdirSync } from "node:fs";
import { defineConfig } from "tsup";

// npm can't install a workspace from a git URL, so the root offers every package as `liftpgm/NAME`.
export default defineConfig({
  entry: Object.fromEntries(readdirSync("packages").map((name) => [name, `packages/${name}/src/index.ts`])),
  outDir: "dist/lib",
  format: ["esm", "cjs"],
  platform: "neutral",
  target: "es2023",
  // The entries share one copy of the error classes, so that `instanceof` holds across them.
  splitting: true,
  dts: true,
  clean: true,
});
