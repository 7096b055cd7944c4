import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root: string = fileURLToPath(new URL(".", import.meta.url));

export default defineConfig({
  root,
  resolve: {
    // Tests run on the sources, so that one package can be worked on without building the others.
    alias: [
      { find: /^@liftpgm\/reference\/(.+)$/, replacement: `${root}tooling/reference/src/$1.ts` },
      { find: /^@liftpgm\/([^/]+)$/, replacement: `${root}packages/$1/src/index.ts` },
    ],
  },
  test: {
    include: ["{packages,apps,tooling}/*/test/**/*.test.ts"],
    exclude: process.env.SLOW_TESTS ? [] : ["**/*.{browser,install}.test.ts"],
    setupFiles: ["tooling/build/seed-properties.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
