import { readdirSync } from "node:fs";
import { defineConfig } from "tsup";

// npm can't install a workspace from a git URL, so the root offers every package as `liftpgm/NAME`.
export default defineConfig({
  entry: Object.fromEntries(readdirSync("packages").map((name) => [name, `packages/${name}/src/index.ts`])),
  outDir: "dist/lib",
  platform: "neutral",
  target: "esnext",
  // ES modules alone, which Node can also `require`: the entries then share one copy of the error classes.
  format: "esm",
  dts: true,
  // Inlines constants, which a bundle would otherwise load from variables in hot loops.
  minifySyntax: true,
  clean: true,
});
