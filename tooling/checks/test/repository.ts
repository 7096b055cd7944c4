import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../../..");
export const read = (path) => readFileSync(join(root, path), "utf8");
export const foldersIn = (path) => readdirSync(join(root, path)).map((name) => `${path}/${name}`);
export const filesIn = (path, ending) =>
  readdirSync(join(root, path), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => `${path}/${name}`);

export const pages = [
  ...[".", ...foldersIn("packages"), ...foldersIn("apps")].map((folder) => join(folder, "README.md")),
  ...["docs", "examples"]
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) => filesIn(folder, ".md")),
].filter((page) => existsSync(join(root, page)));

/** A page's fenced code blocks. */
export function blocksOf(page) {
  const text = read(page);
  return [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(({ 1: language, 2: code, index }) => ({
    page,
    line: text.slice(0, index).split("\n").length,
    language,
    code,
  }));
}

export const manifestOf = (folder) => JSON.parse(read(`${folder}/package.json`));

/** The packages that users can install, by name. */
export const published = new Map(
  [...foldersIn("packages"), "apps/cli"].map((folder) => [manifestOf(folder).name, { folder, ...manifestOf(folder) }]),
);

/** A package and all of ours that it needs. */
export function closureOf(name) {
  const own = Object.keys(published.get(name).dependencies ?? {}).filter((other) => published.has(other));
  return [...new Set([name, ...own.flatMap(closureOf)])].sort();
}
