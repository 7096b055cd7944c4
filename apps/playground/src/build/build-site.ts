import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./bundle";
import { buildSite } from "./site";

const folder: string = join(ROOT, "apps/playground/dist");
await buildSite(folder);
console.log(`Open ${pathToFileURL(join(folder, "index.html"))}`);
