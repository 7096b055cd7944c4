import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { SAMPLES } from "../../../packages/io/test/models";

// These tests run the bundled program: `pnpm run bundle` builds it.
const program = join(import.meta.dirname, "../../../dist/liftpgm.cjs");
const folder = mkdtempSync(join(tmpdir(), "liftpgm-"));
afterAll(() => rmSync(folder, { recursive: true }));

const read = (name) => readFileSync(join(folder, name), "utf8");
const save = (name, text, mode = undefined) => writeFileSync(join(folder, name), text, { mode });

function shell(command) {
  const script = `set -o pipefail; liftpgm() { "${process.execPath}" "${program}" "$@"; }; ${command}`;
  return spawnSync("bash", ["-c", script], { cwd: folder, encoding: "utf8", maxBuffer: 1e8 });
}

const network = SAMPLES["gaussian-network"];
save("model.yaml", network.model);
save("free.yaml", network.model.replace("mean: 10", "mean: { fit: 0 }"));
save("table.csv", network.table);
save("hybrid.yaml", SAMPLES["hybrid-network"].model);
save("long.csv", `Batch,Yield\n${Array.from({ length: 30_000 }, (_, i) => `b${i},${i}`).join("\n")}`);

test("evidence comes from standard input and terms from a file, and ignored columns are named", () => {
  save("terms.txt", "# batches\r\nEffect(a)\r\n");
  const { status, stdout, stderr } = shell(
    "printf 'Batch,Yield,notes\\na,12,x' | liftpgm query -e - model.yaml --queries terms.txt --json",
  );
  expect([status, stderr]).toEqual([0, 'liftpgm: standard input: ignored column: "notes"\n']);
  expect(JSON.parse(stdout).answers[0].mean).toBeCloseTo(1, 12);
});

test.each([
  ["query absent.yaml -q x", /absent.yaml: can't be read: no such file/],
  ["query . -q x", /can't be read/],
  ["query model.yaml", /--query/],
  ["query model.yaml -e table.csv -q 'Efect(007)'", /did you mean "Effect"/],
  ["query model.yaml --jsno", /Did you mean --json/],
  ["query model.yaml -q x --level 95", /between 0 and 1/],
  ["query model.yaml -q x --json --csv", /cannot be used with/],
  ["query model.yaml -q x --plot a.png", /\.svg or \.html/],
  ["query model.yaml --most-probable", /parfactor-model/],
  ["query free.yaml -e table.csv", /free.yaml, line 6, column \d+.*fit the model first/],
  ["query model.yaml -e table.csv --out ./table.csv", /already uses/],
  ["fit free.yaml -e table.csv --out absent/m.yaml", /no such folder/],
  ["convert model.yaml --to bif", /discrete network/],
])("liftpgm %s ends with status 2 and one message", (command, message) => {
  const { status, stdout, stderr } = shell(`liftpgm ${command}`);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^liftpgm: .*\n$/);
  expect(stderr).toMatch(message);
});

test("fit --out writes a model that query reads, through a link and with the old file's mode", () => {
  save("fitted.yaml", "old", 0o600);
  symlinkSync("fitted.yaml", join(folder, "link.yaml"));
  const fit = JSON.parse(shell("liftpgm fit free.yaml -e table.csv --out link.yaml --json").stdout);
  expect(fit.model.variables["Yield(Batch,Row)"].mean).toBeCloseTo(10.75, 6);
  const query = JSON.parse(shell("liftpgm query fitted.yaml -e table.csv --json").stdout);
  expect(query.logLikelihood).toBeCloseTo(fit.logLikelihood, 9);
  expect(statSync(join(folder, "fitted.yaml")).mode & 0o777).toBe(0o600);
});

test("a failure while writing leaves the old file whole, and no other", () => {
  save("kept.csv", "old");
  const before = readdirSync(folder);
  const { status, stderr } = shell("ulimit -f 100; liftpgm query model.yaml -e long.csv -q 'Effect(*)' --out kept.csv");
  expect([status, stderr]).toEqual([2, "liftpgm: kept.csv: can't be written: file too large\n"]);
  expect([read("kept.csv"), readdirSync(folder)]).toEqual(["old", before]);
});

test("a large output reaches a slow reader whole, and a closed pipe ends quietly", () => {
  const query = "liftpgm query model.yaml -e long.csv -q 'Effect(*)'";
  expect(JSON.parse(shell(`${query} --json | (sleep 0.5; cat)`).stdout).answers).toHaveLength(30_000);
  expect(shell(`${query} --csv | head -1`)).toMatchObject({
    status: 0,
    stderr: "",
    stdout: "variable,Batch,mean,sd,lower,upper\n",
  });
});

test("--plot draws, and sample and explain print", () => {
  expect(shell("liftpgm query model.yaml -e table.csv -q 'Effect(*)' --plot effects.svg").status).toBe(0);
  expect(read("effects.svg")).toMatch(/<svg[\s\S]*007/);
  const { draws } = JSON.parse(
    shell("liftpgm sample hybrid.yaml --set Smoker=yes -q Smoker Pressure -n 2 --json").stdout,
  );
  expect(draws).toEqual(Array(2).fill({ Smoker: "yes", Pressure: expect.any(Number) }));
  expect(shell("liftpgm explain hybrid.yaml --graph mermaid").stdout).toMatch(/^flowchart TD\n[\s\S]*n0 --> n1/);
});

test("--plot shows a value from --set among a series' data", () => {
  save("process.yaml", SAMPLES["gaussian-process"].model);
  expect(shell("liftpgm query process.yaml --set 'y(2)=1' -q 'y(0..9)' --plot y.svg").status).toBe(0);
  expect(read("y.svg")).toContain("with the observed y");
});

test("convert keeps the evidence of a BLOG file, and replaces no other file with it", () => {
  save(
    "m.blog",
    "random Boolean A;\nrandom Boolean B;\nfactor MultiArrayPotential[[1, 2, 3, 4]](A, B);\nobs B = true;",
  );
  expect(shell("liftpgm convert m.blog --out m.yaml").stderr).toContain("m.evidence.yaml");
  for (const files of ["m.blog", "m.yaml -e m.evidence.yaml"]) {
    expect(JSON.parse(shell(`liftpgm query ${files} -q A --json`).stdout).answers[0].probabilities.true).toBeCloseTo(
      0.25,
      12,
    );
  }
  save("m.evidence.yaml", "A: true");
  expect(shell("liftpgm convert m.blog --out m.yaml").status).toBe(2);
  expect(read("m.evidence.yaml")).toBe("A: true");
});

test("a query loads neither the plot library nor another engine", () => {
  save("loaded.cjs", 'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")))');
  const { stderr } = shell(
    "NODE_OPTIONS='--require ./loaded.cjs' liftpgm query model.yaml -e table.csv -q 'Effect(*)'",
  );
  const code = stderr
    .trim()
    .split("\n")
    .map((path) => readFileSync(path, "utf8"))
    .join("");
  expect(code).toContain("function gaussianNetwork(");
  for (const unused of [
    "function plotSvg(",
    "function parfactorModel(",
    "function readBif(",
    "class EigenvalueDecomposition",
  ]) {
    expect(code.includes(unused), unused).toBe(false);
  }
});
