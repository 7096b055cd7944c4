// Compiles assembly/tile.ts and inlines it as a module, so that no binary is committed or loaded by path.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const root = new URL("../", import.meta.url);
const options = "--outFile tile.wasm -O3 --enable simd --runtime stub --importMemory --noExportMemory --noAssert";

const { error } = await asc.main(["assembly/tile.ts", "--baseDir", fileURLToPath(root), ...options.split(" ")], {
  stderr: process.stderr,
  writeFile(_name, binary) {
    const source = `export const TILE_KERNEL: string = "${Buffer.from(binary).toString("base64")}";\n`;
    writeFileSync(new URL("src/dense/tile.generated.ts", root), source);
  },
});
if (error) throw error;
