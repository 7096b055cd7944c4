import { gzipSync } from "node:zlib";
import { bundle } from "./bundle";

const PACKAGES = ["linalg-kronecker", "gbn-lifted", "switched-ljt", "dgbn-gp", "gmm-approx", "hybrid", "io", "plot"];

const kilobytes = (bytes: number): string => `${Math.round(bytes / 1000)} kB`;

console.log("| Package | Minified | Gzipped |\n|---|--:|--:|");
for (const name of PACKAGES) {
  const script = await bundle(`import * as all from "@liftpgm/${name}"; globalThis.all = all;`);
  console.log(
    `| \`@liftpgm/${name}\` | ${kilobytes(Buffer.byteLength(script))} | ${kilobytes(gzipSync(script).length)} |`,
  );
}
