import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { blocksOf, closureOf, manifestOf, published, root } from "./repository";

const MINUTES = 60_000;
const scratch = mkdtempSync(join(tmpdir(), "liftpgm-install-"));
afterAll(() => rmSync(scratch, { recursive: true }));

// Settings that pnpm hands to its scripts must not reach the user's npm.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([key]) => !/^(p?npm_(?!config_(registry|cafile))|NODE_PATH$)/.test(key)),
);

function run(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  expect(status, `${program} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}
const pnpm = (cwd, ...args) => run(cwd, "npx", "--yes", manifestOf(".").packageManager, ...args);
const tool = (cwd, name, ...args) => run(cwd, join(root, "node_modules/.bin", name), ...args);
const tarballOf = (name) => join(scratch, `${name.replace("@liftpgm/", "")}.tgz`);

/** A user's project outside the checkout. The overrides stand in for a registry that has our packages. */
function project(name, source) {
  const folder = mkdtempSync(join(scratch, "project-"));
  const overrides = Object.fromEntries([...published.keys()].map((other) => [other, `file:${tarballOf(other)}`]));
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ dependencies: { [name]: source ?? overrides[name] }, overrides }),
  );
  run(folder, "npm", "install", "--prefer-offline");
  cpSync(join(root, "examples"), join(folder, "examples"), { recursive: true });
  return folder;
}

const firstExample = (folder) => blocksOf(`${folder}/README.md`).find(({ language }) => language === "ts").code;

/** Type-checks and runs a program as an ES module, and loads `name` as CommonJS with the same exports. */
function expectUsable(folder, name, code) {
  writeFileSync(join(folder, "example.mts"), code);
  writeFileSync(join(folder, "required.cts"), `import library = require("${name}");\nexport = library;`);
  const types = ["--types", "node", "--typeRoots", join(root, "node_modules/@types")];
  tool(folder, "tsc", "--noEmit", "--strict", "--module", "nodenext", ...types, "example.mts", "required.cts");
  expect(run(folder, "node", "example.mts").trim()).not.toBe("");
  const exportsOf = (load) =>
    run(folder, "node", "-e", `(async () => console.log(Object.keys(${load}("${name}")).sort().join()))()`);
  expect(exportsOf("require")).toBe(exportsOf("await import"));
}

function expectMainJob(folder) {
  const args = [
    "query",
    "examples/barley/model.yaml",
    "--evidence",
    "examples/barley/barley.csv",
    "--query",
    "merit(*)",
    "--json",
  ];
  const answer = run(folder, join(folder, "node_modules/.bin/liftpgm"), ...args);
  expect(answer).toBe(run(root, "node", "dist/liftpgm.cjs", ...args));
  expect(JSON.parse(answer).answers).toHaveLength(10);
}

describe("packed", () => {
  beforeAll(() => {
    pnpm(root, "run", "build");
    for (const { name, folder } of published.values()) pnpm(join(root, folder), "pack", "--out", tarballOf(name));
  }, 15 * MINUTES);

  test.each([...published.keys()])("%s passes publint", (name) => {
    expect(tool(root, "publint", "run", "--strict", tarballOf(name))).toContain("All good");
  });

  test.each([...published.values()].filter(({ bin }) => !bin))(
    "$name installs alone and runs its README's example",
    ({ name, folder }) => {
      const user = project(name);
      expect(readdirSync(join(user, "node_modules/@liftpgm")).map((other) => `@liftpgm/${other}`)).toEqual(
        closureOf(name),
      );
      expectUsable(user, name, firstExample(folder));
    },
    5 * MINUTES,
  );

  test("the command line installs and answers", () => expectMainJob(project("@liftpgm/cli")), 5 * MINUTES);
});

test(
  "the repository installs from a git URL",
  () => {
    const user = project("liftpgm", `git+${pathToFileURL(root)}`);
    expectMainJob(user);
    expectUsable(user, "liftpgm/gbn-lifted", firstExample("packages/gbn-lifted").replaceAll("@liftpgm/", "liftpgm/"));
  },
  15 * MINUTES,
);

test("a breaking changeset bumps its package and those that depend on it, and no other", () => {
  const copy = join(scratch, "versions");
  mkdirSync(join(copy, ".changeset"), { recursive: true });
  const manifests = [...published.values()].map(({ folder }) => `${folder}/package.json`);
  for (const file of ["package.json", "pnpm-workspace.yaml", ".changeset/config.json", ...manifests])
    cpSync(join(root, file), join(copy, file));
  writeFileSync(join(copy, ".changeset/change.md"), '---\n"@liftpgm/gmm-approx": major\n---\n\nA change.\n');
  run(copy, "git", "init", "--quiet");
  tool(copy, "changeset", "version");
  const bumped = [...published.values()].filter(
    ({ folder, version }) => JSON.parse(readFileSync(join(copy, folder, "package.json"))).version !== version,
  );
  expect(bumped.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["@liftpgm/gmm-approx", "@liftpgm/hybrid", "@liftpgm/io"]),
  );
  expect(bumped.filter(({ name }) => !closureOf(name).includes("@liftpgm/gmm-approx"))).toEqual([]);
});
