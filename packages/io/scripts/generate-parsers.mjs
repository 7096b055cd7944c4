// Compiles each grammar to a parser that needs no library at run time.
import { readFileSync, writeFileSync } from "node:fs";
import peggy from "peggy";

const folder = new URL("../src/formats/grammars/", import.meta.url);
const grammar = (name) => ({ source: `${name}.peggy`, text: readFileSync(new URL(`${name}.peggy`, folder), "utf8") });

for (const format of ["bif", "uai", "mln", "blog"]) {
  const parser = peggy.generate([grammar(format), grammar("common")], { output: "source", format: "es" });
  writeFileSync(new URL(`${format}.generated.ts`, folder), `// @ts-nocheck\n${parser}`);
}
