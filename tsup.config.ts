import { defineConfig } from "tsup";

export default defineConfig({
  entry: { liftpgm: "apps/cli/src/main.ts" },
  format: "cjs",
  target: "node20",
  // Each engine and the plot library get a file of their own, which is read only when it is needed.
  splitting: true,
  esbuildOptions(options) {
    options.chunkNames = "liftpgm-parts/[name]-[hash]";
  },
  noExternal: [/./],
  clean: true,
  silent: true,
});
