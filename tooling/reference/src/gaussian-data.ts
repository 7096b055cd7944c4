import { type Random, seededRandom } from "@liftpgm/core";

/* Seeded tables for mixed models, with the models that suit them. Values are rounded, so a CSV file holds them exactly. */

export type Columns = Record<string, Int32Array | Float64Array>;

const HEADER = { kind: "gaussian-network", version: 1 } as const;
const rounded = (value: number): number => Math.round(value * 1000) / 1000;
const effects = (random: Random, count: number, deviation: number): Float64Array =>
  new Float64Array(count).map(() => deviation * random.normal());

/** The running example of Hartwig (2021), chapter 3, or the part of it on these variables. */
export function runningExample(sizes: Record<string, number>, names = "ESIHTWU") {
  const all: Record<string, { mean: number; variance: number; parents?: Record<string, number> }> = {
    "E(M)": { mean: 1, variance: 1 },
    "S(P)": { mean: 0, variance: 2 },
    "I(M,P)": { mean: 3, variance: 3, parents: { E: 2, S: 5 } },
    "H(P)": { mean: 0, variance: 1, parents: { S: -3, I: 4 } },
    "T(N)": { mean: 2, variance: 2 },
    "W(D)": { mean: 3, variance: 3, parents: { H: -2 } },
    "U(C)": { mean: 4, variance: 4, parents: { T: 2, W: 3 } },
  };
  const kept = <T>(record: Record<string, T>): [string, T][] =>
    Object.entries(record).filter(([key]) => names.includes(key[0]));
  const variables = kept(all).map(
    ([key, own]) => [key, { ...own, parents: Object.fromEntries(kept(own.parents ?? {})) }] as const,
  );
  return { ...HEADER, domains: sizes, variables: Object.fromEntries(variables) };
}

/** y ~ 1 + (1 | Group), with `size` rows in each group. */
export function groupedData(seed: number, groups: number, size: number): Columns {
  const random = seededRandom(seed);
  const level = effects(random, groups, 2);
  const Group = new Int32Array(groups * size).map((_, row) => Math.floor(row / size));
  return {
    Group,
    y: new Float64Array(Group.length).map((_, row) => rounded(50 + level[Group[row]] + 3 * random.normal())),
  };
}

export const GROUPED_TEMPLATE = {
  ...HEADER,
  domains: { Group: "observed", Row: "rows" },
  variables: {
    "level(Group)": { variance: { fit: 1 } },
    "y(Group,Row)": { intercept: { fit: 0 }, variance: { fit: 1 }, parents: { level: 1 } },
  },
} as const;

/** y ~ 1 + (1 | Student) + (1 | Lecturer). As in course ratings, a few members have most of the rows and no pair occurs twice. */
export function crossedData(seed: number, rows: number, students: number, lecturers: number): Columns {
  const random = seededRandom(seed);
  const [leniency, skill] = [effects(random, students, 0.33), effects(random, lecturers, 0.52)];
  const skewed = (count: number, power: number): number => Math.floor(count * random.uniform() ** power);
  const pairs = new Set<number>();
  for (let i = 0; pairs.size < rows; i++) {
    pairs.add((i < students ? i : skewed(students, 1.3)) * lecturers + (i < lecturers ? i : skewed(lecturers, 1.7)));
  }
  const sorted = Int32Array.from(pairs).sort();
  const [Student, Lecturer] = [sorted.map((pair) => pair / lecturers), sorted.map((pair) => pair % lecturers)];
  const y = new Float64Array(rows).map((_, row) =>
    rounded(3.25 + leniency[Student[row]] + skill[Lecturer[row]] + 1.18 * random.normal()),
  );
  return { Student, Lecturer, y };
}

export const CROSSED_TEMPLATE = {
  ...HEADER,
  domains: { Student: "observed", Lecturer: "observed" },
  variables: {
    "leniency(Student)": { variance: { fit: 1 } },
    "skill(Lecturer)": { variance: { fit: 1 } },
    "y(Student,Lecturer)": { intercept: { fit: 0 }, variance: { fit: 1 }, parents: { leniency: 1, skill: 1 } },
  },
} as const;

/** y ~ x + (x | Group). Either all groups are measured at x = 0, 1, …, or each at its own times. */
export function slopeData(seed: number, groups: number, size: number, design: "shared" | "own"): Columns {
  const random = seededRandom(seed);
  const base = effects(random, groups, 24);
  const growth = base.map((own) => 0.08 * own + 5.5 * random.normal());
  const Group = new Int32Array(groups * size).map((_, row) => Math.floor(row / size));
  const x = new Float64Array(Group.length)
    .map((_, row) => (row % size) + (design === "own" ? rounded(random.uniform()) : 0))
    .map(rounded);
  const y = x.map((time, row) =>
    rounded(250 + base[Group[row]] + (10 + growth[Group[row]]) * time + 25 * random.normal()),
  );
  return { Group, x, y };
}

export const SLOPE_TEMPLATE = {
  ...HEADER,
  domains: { Group: "observed", Row: "rows" },
  inputs: ["x(Group,Row)"] as string[],
  variables: {
    "base(Group)": { variance: { fit: 1 } },
    "growth(Group)": { variance: { fit: 1 }, parents: { base: { fit: 0 } } },
    "y(Group,Row)": {
      intercept: { fit: 0 },
      variance: { fit: 1 },
      parents: { x: { fit: 0 }, base: 1, growth: { times: "x" } },
    },
  },
} as const;

/** The table as a CSV file, in pieces, so that a large one is never a single string. */
export function* csvOf(columns: Columns): Generator<string> {
  const values = Object.values(columns);
  yield `${Object.keys(columns)}\n`;
  for (let first = 0; first < values[0].length; first += 50_000) {
    const lines = Array.from(values[0].subarray(first, first + 50_000), (_, i) =>
      values.map((column) => column[first + i]).join(),
    );
    yield `${lines.join("\n")}\n`;
  }
}
