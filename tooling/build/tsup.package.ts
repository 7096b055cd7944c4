import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/index.ts"],
  format: ["esm", "cjs"],
  platform: "neutral",
  target: "esnext",
  dts: true,
  // Inlines constants, which a bundle would otherwise load from variables in hot loops.
  minifySyntax: true,
  clean: true,
});
