import {
  type Answer,
  type ContinuousAnswer,
  type DiscreteAnswer,
  type EvidenceTable,
  formatCount,
  formatPlace,
  isContinuous,
  isDiscrete,
  NormalAnswer,
  normalQuantile,
  placeOfRow,
  type Subject,
} from "@liftpgm/core";

interface Answers {
  readonly answers: Iterable<Answer>;
}

/** A query's answers, or those to each row of some tables. */
export type Result =
  Answers | { readonly tables: readonly { readonly table: EvidenceTable; readonly rows: Iterable<Answers> }[] };

/** The continuous answers about one variable, in columns. */
export interface Estimates {
  readonly name: string;
  readonly labels: string[];
  readonly means: number[];
  readonly lows: number[];
  readonly highs: number[];
  /** The first answer, if it has a distribution and not just moments. */
  readonly first?: ContinuousAnswer;
}

/** The discrete answers about one variable. */
export interface Distributions {
  readonly name: string;
  readonly labels: string[];
  readonly answers: DiscreteAnswer[];
}

export interface Groups {
  readonly continuous: readonly Estimates[];
  readonly discrete: readonly Distributions[];
}

function nameOf(term: string): string {
  const bracket = term.indexOf("(");
  return bracket < 0 ? term : term.slice(0, bracket);
}

const labelOf = ({ variable, members }: Subject): string =>
  members === undefined ? variable : `${variable}, any of ${formatCount(members)}`;

type Visitor = (answer: Answer, name: string, label: string) => void;

function visitAnswers(result: Result, visit: Visitor): void {
  if ("answers" in result) {
    for (const answer of result.answers) visit(answer, nameOf(answer.variable), labelOf(answer));
    return;
  }
  for (const { table, rows } of result.tables) {
    let row = 0;
    for (const { answers } of rows) {
      const place = placeOfRow(table, row++);
      const label = formatPlace(result.tables.length > 1 ? place : { ...place, source: undefined });
      for (const answer of answers) visit(answer, answer.variable, label);
    }
  }
}

/** Sorts answers by variable, with the central interval of probability `level` for each continuous one. */
export function groupAnswers(result: Result, level: number): Groups {
  const continuous = new Map<string, Estimates>();
  const discrete = new Map<string, Distributions>();
  const tail = (1 - level) / 2;
  const z = -normalQuantile(tail);
  visitAnswers(result, (answer, name, label) => {
    if (isDiscrete(answer)) {
      const group = discrete.getOrInsertComputed(name, () => ({ name, labels: [], answers: [] }));
      group.labels.push(label);
      group.answers.push(answer);
      return;
    }
    const distribution = isContinuous(answer) ? answer : undefined;
    const group = continuous.getOrInsertComputed(name, () => ({
      name,
      labels: [],
      means: [],
      lows: [],
      highs: [],
      first: distribution,
    }));
    group.labels.push(label);
    const skewed = distribution instanceof NormalAnswer ? undefined : distribution;
    // Moments alone give no interval: a count is often far from normal.
    const reach = (distribution ? z : 1) * answer.standardDeviation;
    group.means.push(answer.mean);
    group.lows.push(skewed?.quantile(tail) ?? answer.mean - reach);
    group.highs.push(skewed?.quantile(1 - tail) ?? answer.mean + reach);
  });
  return { continuous: [...continuous.values()], discrete: [...discrete.values()] };
}
