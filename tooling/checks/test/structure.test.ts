import { dirname, join } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { filesIn, manifestOf, published, read } from "./repository";

/** A package may depend only on those in earlier layers. */
const LAYERS = [
  ["core", "linalg-kronecker"],
  ["gbn-lifted", "dgbn-gp", "gmm-approx", "switched-ljt"],
  ["hybrid"],
  ["io", "plot"],
  ["cli"],
];
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name.replace("@liftpgm/", "")));

function importsOf(folder) {
  return filesIn(`${folder}/src`, ".ts").flatMap((file) =>
    ts.preProcessFile(read(file)).importedFiles.map(({ fileName }) => ({ file, target: fileName })),
  );
}

describe.each([...published.values()])("$name", ({ name, folder, dependencies = {} }) => {
  test("depends only on earlier layers", () => {
    expect(layerOf(name)).not.toBe(-1);
    const ours = Object.keys(dependencies).filter((other) => other.startsWith("@liftpgm/"));
    expect(ours.filter((other) => layerOf(other) < 0 || layerOf(other) >= layerOf(name))).toEqual([]);
  });

  test("imports exactly the packages that it declares", () => {
    const external = importsOf(folder).filter(({ target }) => !/^(\.|node:)/.test(target));
    const imported = new Set(external.map(({ target }) => /^(@[^/]+\/)?[^/]+/.exec(target)[0]));
    expect([...imported].sort()).toEqual(Object.keys(dependencies).sort());
  });

  test("reaches no file outside itself", () => {
    const relative = importsOf(folder).filter(({ target }) => target.startsWith("."));
    expect(relative.filter(({ file, target }) => !join(dirname(file), target).startsWith(`${folder}/`))).toEqual([]);
  });
});

test("the root, which npm installs from a git URL, lists every package's third-party dependencies", () => {
  const all = [...published.values()].flatMap(({ dependencies = {} }) => Object.entries(dependencies));
  expect(manifestOf(".").dependencies).toEqual(Object.fromEntries(all.filter(([name]) => !published.has(name))));
});

test("the lockfile names no registry", () => {
  expect(read("pnpm-lock.yaml")).not.toMatch(/tarball:|registry\./);
});
