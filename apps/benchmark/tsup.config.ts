import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/main.ts", "src/run-job.ts"],
  tsconfig: "../../tsconfig.json",
  format: "esm",
  target: "node26",
  noExternal: [/^@liftpgm\//],
  // Bundled CommonJS dependencies call require.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
  // Inlines constants, which a bundle would otherwise load from variables in hot loops.
  minifySyntax: true,
  clean: true,
  silent: true,
});
