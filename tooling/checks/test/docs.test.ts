import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, test, vi } from "vitest";
import { blocksOf, pages, read, root } from "./repository";

const programs = join(root, "tooling/checks/.examples");
rmSync(programs, { recursive: true, force: true });
mkdirSync(programs);

function writeProgram({ page, line, code }) {
  const file = join(programs, `${page.replaceAll("/", "-")}-${line}.ts`);
  writeFileSync(file, code);
  return file;
}

/** The shown output as a pattern, in which a line of `...` stands for any lines. */
function patternOf(shown) {
  const lines = shown.split("\n").map((line) => line.trimEnd());
  const literal = (line) => `${RegExp.escape(line)} *\\n`;
  return new RegExp(`^${lines.map((line) => (line === "..." ? "(.*\\n)*?" : literal(line))).join("")}$`);
}

describe.each(pages)("%s", (page) => {
  // The page's commands share a folder, so that one can read what an earlier one wrote.
  const folder = mkdtempSync(join(tmpdir(), "liftpgm-docs-"));
  afterAll(() => rmSync(folder, { recursive: true }));

  test("its links lead somewhere", () => {
    const links = [
      ...read(page)
        .replace(/^```.*?^```$/gms, "")
        .replace(/`[^`]*`/g, "")
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ];
    expect(links.map((link) => link[1]).filter((path) => !existsSync(join(root, dirname(page), path)))).toEqual([]);
  });

  for (const block of blocksOf(page)) {
    if (block.language === "ts") {
      const file = writeProgram(block);
      test(`the program at line ${block.line} prints a result`, async () => {
        const log = vi.spyOn(console, "log").mockImplementation(() => {});
        await import(file);
        const printed = log.mock.calls.flat().filter((value) => value !== undefined);
        log.mockRestore();
        expect(printed.length).toBeGreaterThan(0);
        expect(printed.filter(Number.isNaN)).toEqual([]);
      });
    }
    if (block.language !== "console") continue;
    test(`the commands at line ${block.line} print what is shown`, () => {
      cpSync(join(root, "examples"), join(folder, "examples"), { recursive: true });
      for (const step of block.code.split(/^\$ /m).slice(1)) {
        const [command] = /^(.*\\\n)*.*/.exec(step);
        const shown = step.slice(command.length + 1).trimEnd();
        const script = `liftpgm() { "$NODE" "$PROGRAM" "$@"; }\n${command}`;
        const env = { ...process.env, NODE: process.execPath, PROGRAM: join(root, "dist/liftpgm.cjs") };
        const { status, stdout, stderr } = spawnSync("bash", ["-c", script], { cwd: folder, env, encoding: "utf8" });
        expect(status, stderr).toBe(0);
        if (!patternOf(shown).test(`${stdout.trimEnd()}\n`)) expect(stdout.trimEnd(), command).toBe(shown);
      }
    });
  }
});

test("the docs' programs type-check", () => {
  const config = {
    extends: "../../../tsconfig.json",
    include: ["*.ts"],
    compilerOptions: { moduleDetection: "force" },
  };
  writeFileSync(join(programs, "tsconfig.json"), JSON.stringify(config));
  const { stdout } = spawnSync(
    process.execPath,
    [join(root, "node_modules/@typescript/native/bin/tsc"), "-p", programs],
    {
      encoding: "utf8",
    },
  );
  expect(stdout).toBe("");
});
