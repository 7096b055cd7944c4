import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { defineConfig, type Options } from "tsup";

/** esbuild splits only ES modules, which Node is slow to load. tsup's own CommonJS rewrites `??` and `?.` as closures. */
const asCommonJs: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "as-commonjs",
  setup({ esbuild, onEnd }) {
    onEnd(async ({ outputFiles = [] }) => {
      for (const file of outputFiles) {
        const { code } = await esbuild.transform(file.text.replace(/^#!.*/, ""), {
          format: "cjs",
          supported: { "dynamic-import": false },
          minifyWhitespace: true,
          minifySyntax: true,
          lineLimit: 160,
        });
        file.contents = Buffer.from(code);
      }
    });
  },
};

const PARTS = "dist/liftpgm-parts";

/** Compiles every function of a file now, for the launcher to load. */
function writeBytecode(path: string): void {
  setFlagsFromString("--no-lazy");
  const script = new Script(Module.wrap(readFileSync(path, "utf8")));
  setFlagsFromString("--lazy");
  writeFileSync(`${path}.bytecode`, script.createCachedData());
}

export default defineConfig({
  entry: { main: "apps/cli/src/main.ts" },
  outDir: PARTS,
  format: "esm",
  outExtension: () => ({ js: ".cjs" }),
  target: "node26",
  // Each engine and the plot library get a file of their own, which is read only when it is needed.
  splitting: true,
  esbuildPlugins: [asCommonJs],
  noExternal: [/./],
  // Inlines constants, which a bundle would otherwise load from variables in hot loops.
  minifySyntax: true,
  clean: true,
  silent: true,
  async onSuccess() {
    for (const name of readdirSync(PARTS)) writeBytecode(`${PARTS}/${name}`);
    copyFileSync("apps/cli/launcher.cjs", "dist/liftpgm.cjs");
    chmodSync("dist/liftpgm.cjs", 0o755);
  },
});
