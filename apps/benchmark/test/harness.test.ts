import { expect, test } from "vitest";
import { agree } from "../src/harness/agreement";
import { finishedRow, unfinishedRow } from "../src/harness/row";
import { summarise } from "../src/harness/timing";

const job = { name: "toy", work: "", baseline: "peer", target: 2 };
const part = (ours, baseline, rest) => ({
  ours: summarise([ours], 5e8),
  baseline: baseline && summarise([baseline]),
  ...rest,
});

test("answers that differ, are missing or are NaN stop a job", () => {
  expect(agree([1, 2e9], [1, 2e9 + 2]).difference).toBeCloseTo(1e-9, 12);
  for (const ours of [[1, 2.1], [1], [NaN, 2]]) expect(() => agree(ours, [1, 2])).toThrow();
});

test("a job's ratio is its worst part's", () => {
  const parts = [part(1, 9), part(4, 1, { allowance: 12 }), part(100)];
  expect(finishedRow(job, parts, {})).toMatchObject({ job: "toy", ratio: 3, target: 2, status: "met" });
  expect(finishedRow({ ...job, target: 4 }, parts, {}).status).toBe("missed");
  expect(finishedRow({ ...job, memoryLimit: 1e8 }, parts, {}).status).toBe("missed");
});

test("a skipped job has a row without a ratio", () => {
  const row = unfinishedRow(job, "skipped", "not installed: lme4");
  expect(row).toMatchObject({ job: "toy", baseline: "peer", target: 2 });
  expect(row).not.toHaveProperty("ratio");
});

test("a timing is the median with its range", () => {
  expect(summarise([4, 1, 9, 2])).toMatchObject({ median: 3, min: 1, max: 9, repeats: 4 });
});
