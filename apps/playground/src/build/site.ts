import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { TextFile } from "@liftpgm/io";
import type { Example } from "../protocol";
import { bundle, ROOT } from "./bundle";

/** An entry of examples.json, which names files under the repository's examples folder. */
interface Listing extends Omit<Example, "model" | "data"> {
  readonly model: string;
  readonly data?: readonly string[];
}

const APP = join(ROOT, "apps/playground");

function readExample({ model, data = [], ...rest }: Listing): Example {
  const read = (path: string): TextFile => ({
    name: basename(path),
    text: readFileSync(join(ROOT, "examples", path), "utf8"),
  });
  return { ...rest, model: read(model), data: data.map(read) };
}

/** Writes index.html, style.css and main.js, which holds the worker and the examples too. */
export async function buildSite(folder: string): Promise<void> {
  const listings: Listing[] = JSON.parse(readFileSync(join(APP, "examples.json"), "utf8"));
  const worker = await bundle('import "./apps/playground/src/worker/main";');
  const page = await bundle('import "./apps/playground/src/page/main";', {
    EXAMPLES: JSON.stringify(listings.map(readExample)),
    WORKER_SOURCE: JSON.stringify(worker),
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "main.js"), page);
  for (const name of ["index.html", "style.css"]) copyFileSync(join(APP, "src/page", name), join(folder, name));
}
