import { defineConfig } from "tsup";

export default defineConfig({
  entry: { liftpgm: "apps/cli/src/main.ts" },
  format: "cjs",
  target: "node20",
  noExternal: [/./],
  silent: true,
});
