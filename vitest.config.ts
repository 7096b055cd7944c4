import { defineConfig } from "vitest/config";

const root: string = import.meta.dirname;

const tests: string = "{packages,apps,tooling}/*/test/**";
/** Those that need Chromium, or install packages. */
const slowTests: string = `${tests}/*.{browser,install}.test.ts`;

export default defineConfig({
  root,
  resolve: {
    // Tests run on the sources, so that one package can be worked on without building the others.
    alias: [
      { find: /^@liftpgm\/reference\/(.+)$/, replacement: `${root}/tooling/reference/src/$1.ts` },
      { find: /^@liftpgm\/([^/]+)$/, replacement: `${root}/packages/$1/src/index.ts` },
    ],
  },
  test: {
    projects: [
      { extends: true, test: { name: "quick", include: [`${tests}/*.test.ts`], exclude: [slowTests] } },
      { extends: true, test: { name: "slow", include: [slowTests] } },
    ],
    setupFiles: ["tooling/build/seed-properties.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
