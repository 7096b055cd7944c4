// Usage, from a package that depends on assemblyscript: node inline-wasm.mjs SOURCE OUT
// Compiles SOURCE to WebAssembly SIMD that imports its memory as env.memory, and writes it to the module OUT
// as the base64 string WASM, so that no binary is committed or loaded by path.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [source, out] = process.argv.slice(2);
const compiler = createRequire(resolve("package.json")).resolve("assemblyscript/dist/asc.js");
const asc = await import(pathToFileURL(compiler).href);
const options = "--outFile inlined.wasm -O3 --enable simd --runtime stub --importMemory --noExportMemory --noAssert";

const { error } = await asc.main([source, ...options.split(" ")], {
  stderr: process.stderr,
  writeFile(_name, binary) {
    writeFileSync(out, `export const WASM: string = "${Buffer.from(binary).toString("base64")}";\n`);
  },
});
if (error) throw error;
