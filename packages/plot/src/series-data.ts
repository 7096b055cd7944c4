import {
  assignmentsOf,
  type ColumnSpec,
  checkTable,
  codedColumn,
  type Evidence,
  type EvidenceTable,
  formatTerm,
  isTable,
  type Label,
  numberColumn,
  numberOf,
  parseArguments,
  parseTerm,
  partsOf,
} from "@liftpgm/core";
import type { Estimates } from "./groups";

export interface Points {
  readonly times: number[];
  readonly values: number[];
}

/** The answers about one variable of one series. Dates are milliseconds since 1970 UTC. */
export interface Series {
  readonly title: string;
  readonly name: string;
  readonly hasDates: boolean;
  readonly estimates: Estimates;
  /** The answers' indices into `estimates`, and their times. */
  readonly rows: number[];
  readonly times: number[];
  /** What the evidence says of this series, by variable. */
  readonly observed: ReadonlyMap<string, Points>;
}

/** A series is told from the others by its values of the model's `by` columns. */
const keyOf = (by: readonly (string | null | undefined)[]): string => JSON.stringify(by);

function timeOf(cell: Label | null | undefined, hasDates: boolean): number {
  if (cell === null || cell === undefined) return Number.NaN;
  if (!hasDates || typeof cell !== "string") return numberOf(cell);
  // Date.parse would take a clock time without an offset as local.
  return Date.parse(/[T ][\d:.]+$/.test(cell) ? `${cell}Z` : cell);
}

class Observed {
  private readonly bySeries = new Map<string, Map<string, Points>>();

  constructor(
    private readonly columns: readonly ColumnSpec[],
    private readonly time: ColumnSpec,
    evidence?: Evidence,
  ) {
    for (const part of partsOf(evidence)) {
      if (isTable(part)) this.addTable(part);
      else for (const { term, value } of assignmentsOf(part)) this.addTerm(term, value);
    }
  }

  of(key: string): Map<string, Points> {
    return this.bySeries.getOrInsertComputed(key, () => new Map());
  }

  private add(key: string, name: string, time: number, value: number): void {
    if (Number.isNaN(time + value)) return;
    const variables = this.of(key);
    const points = variables.getOrInsertComputed(name, () => ({ times: [], values: [] }));
    points.times.push(time);
    points.values.push(value);
  }

  private addTerm(term: string, value: Label | null): void {
    const { name, args } = parseTerm(term);
    if (value === null || !this.isVariable(name)) return;
    this.add(keyOf(args.slice(0, -1)), name, timeOf(args.at(-1), this.time.type === "date"), numberOf(value));
  }

  private addTable(table: EvidenceTable): void {
    const columns = new Map(checkTable(table, this.columns).columns);
    const time = columns.get(this.time.name) ?? [];
    const cells = "codes" in time ? Array.from(time.codes, (code) => time.labels[code]) : time;
    const times =
      cells instanceof Float64Array ? cells : Array.from(cells, (cell) => timeOf(cell, this.time.type === "date"));
    const by = this.columns
      .filter((spec) => spec.role === "argument" && spec !== this.time)
      .map(({ name }) => codedColumn(columns.get(name) ?? []));
    const keyAt = (row: number): string => keyOf(by.map(({ labels, codes }) => labels[codes[row]]));
    for (const [name, column] of columns) {
      if (!this.isVariable(name)) continue;
      const values = numberColumn(table, name, column);
      for (let row = 0, key = keyAt(0); row < values.length; row++) {
        if (by.some(({ codes }) => codes[row] !== codes[row - 1])) key = keyAt(row);
        this.add(key, name, times[row], values[row]);
      }
    }
  }

  private isVariable(name: string): boolean {
    return this.columns.some((spec) => spec.name === name && spec.role === "variable");
  }
}

/** Splits off the answers that are about times, as `level(1900)` and `price(AAPL,2010-03-01)` are in a series model. */
export function splitSeries(
  groups: readonly Estimates[],
  columns: readonly ColumnSpec[],
  evidence?: Evidence,
): { readonly series: readonly Series[]; readonly rest: readonly Estimates[] } {
  const time = columns.find(({ role, type }) => role === "argument" && type !== "text");
  if (!time) return { series: [], rest: groups };
  const hasDates = time.type === "date";
  const observed = new Observed(columns, time, evidence);
  const series: Series[] = [];
  const rest: Estimates[] = [];
  for (const estimates of groups) {
    const { name, labels } = estimates;
    const byPrefix = new Map<string, Series>();
    const isTimed = labels.every((label, row) => {
      const cut = Math.max(name.length, label.lastIndexOf(","));
      const prefix = label.slice(name.length + 1, cut);
      let one = byPrefix.get(prefix);
      if (!one) {
        const by = parseArguments(prefix) ?? [];
        const title = formatTerm({ name, args: by });
        one = { title, name, hasDates, estimates, rows: [], times: [], observed: observed.of(keyOf(by)) };
        byPrefix.set(prefix, one);
      }
      const at = timeOf(label.slice(cut + 1, -1), hasDates);
      one.rows.push(row);
      one.times.push(at);
      return !Number.isNaN(at);
    });
    if (isTimed) for (const one of byPrefix.values()) series.push(one);
    else rest.push(estimates);
  }
  return { series, rest };
}
