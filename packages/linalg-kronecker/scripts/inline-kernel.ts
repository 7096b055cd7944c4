// Compiles the kernel to WebAssembly, as base64 strings in a module, so that no binary is committed or loaded by path.
import { writeFileSync } from "node:fs";
import * as asc from "assemblyscript/asc";

// Warning 112 is about passing vectors to JavaScript, which the exports between our own files never do.
const OPTIONS =
  "--outFile kernel.wasm -O3 --runtime stub --importMemory --noExportMemory --noAssert --disableWarning 112";

async function compile(features: string): Promise<string> {
  let base64 = "";
  const { error } = await asc.main(["assembly/index.ts", "--enable", features, ...OPTIONS.split(" ")], {
    stderr: process.stderr,
    writeFile(_name, binary) {
      base64 = (binary as Uint8Array).toBase64();
    },
  });
  if (error) throw error;
  return base64;
}

writeFileSync(
  "src/dense/kernel.generated.ts",
  `export const FUSED: string = "${await compile("simd,relaxed-simd")}";\nexport const PLAIN: string = "${await compile("simd")}";\n`,
);
