import { type ColumnSpec, type DataOptions, EvidenceError, listNames, nearestName, textOf } from "@liftpgm/core";
import { quote } from "../text";
import type { Grid } from "./grid";

/** What a table's reader needs to know of a model. */
export interface TableLayout {
  readonly columns: readonly ColumnSpec[];
  readonly data?: DataOptions;
  /** Each row is a query of its own, so a row of bare separators counts. */
  readonly rowWise?: boolean;
  /** Pairs of nested domains, whose two columns make a table by themselves. */
  readonly nestings?: readonly (readonly [string, string])[];
}

const fold = (name: string): string => textOf(name).toLowerCase().replace(/\s+/g, " ");

/** Whether a letter was added, dropped, changed or swapped with the next. x1 beside x2, or x beside y, is no slip. */
function isOneSlip(a: string, b: string): boolean {
  if (Math.max(a.length, b.length) < 4 || a.replace(/\d/g, "") === b.replace(/\d/g, "")) return false;
  let i = 0;
  while (a[i] === b[i]) i++;
  const agreeAfter = (inA: number, inB: number): boolean => a.slice(i + inA) === b.slice(i + inB);
  const swapped = a[i] === b[i + 1] && a[i + 1] === b[i] && agreeAfter(2, 2);
  return swapped || agreeAfter(1, 1) || agreeAfter(0, 1) || agreeAfter(1, 0);
}

/** The headers under which a model's columns may stand. */
export class HeaderNames {
  private readonly exact = new Map<string, ColumnSpec>();
  private readonly folded = new Map<string, ColumnSpec[]>();
  private readonly unread: ReadonlySet<string>;
  private readonly renamed: ReadonlyMap<string, string>;

  constructor(private readonly layout: TableLayout) {
    const { columns, data } = layout;
    this.unread = new Set(data?.ignore?.map((name) => fold(String(name))));
    this.renamed = new Map(Object.entries(data?.columns ?? {}).map(([key, to]) => [textOf(key), textOf(to).trim()]));
    const own = columns.map((spec) => [spec.name, spec] as const);
    const others = columns.flatMap((spec) =>
      this.renamed.has(spec.name) ? [[this.headerOf(spec), spec] as const] : [],
    );
    for (const [name, spec] of [...own, ...others]) {
      this.exact.set(name, spec);
      this.folded.set(fold(name), [...(this.folded.get(fold(name)) ?? []), spec]);
    }
  }

  isKnown(header: string): boolean {
    return this.folded.has(fold(header));
  }

  /** Whether the model's `data.ignore` lists it. */
  isUnread(header: string): boolean {
    return this.unread.has(fold(header));
  }

  /** The model's column under each header, or undefined for one that is left out. */
  match(grid: Grid): (ColumnSpec | undefined)[] {
    const headers = grid.header.map((header) => (this.isUnread(header) ? "" : textOf(header)));
    const present = new Set(headers.map(fold));
    // Where the header that `data.columns` gives is there, a column under the model's own name is another one.
    const isDisplaced = (spec: ColumnSpec, header: string): boolean =>
      fold(header) !== fold(this.headerOf(spec)) && present.has(fold(this.headerOf(spec)));
    const exact = headers.map((header) => {
      const spec = this.exact.get(header);
      return spec && !isDisplaced(spec, header) ? spec : undefined;
    });
    const taken = new Set(exact);
    const specs = headers.map((header, i) => {
      if (exact[i]) return exact[i];
      const free = new Set(this.folded.get(fold(header))?.filter((s) => !taken.has(s) && !isDisplaced(s, header)));
      const spec = free.size === 1 ? [...free][0] : [...free].find(({ role }) => role === "argument");
      if (spec || free.size === 0) return spec;
      throw refusal(grid, `the header ${quote(header)} could be ${[...free].map(({ name }) => name).join(" or ")}`);
    });
    this.checkMatch(grid, headers, specs);
    return specs;
  }

  /** The index of the column that `data.skip` calls `name`, or -1. */
  indexOf(name: string, grid: Grid, specs: readonly (ColumnSpec | undefined)[]): number {
    const own = specs.findIndex((spec) => spec?.name === textOf(name));
    return own >= 0 ? own : grid.header.findIndex((header) => fold(header) === fold(name));
  }

  private headerOf({ name }: ColumnSpec): string {
    return this.renamed.get(name) ?? name;
  }

  private checkMatch(grid: Grid, headers: readonly string[], specs: readonly (ColumnSpec | undefined)[]): void {
    const found = new Set(specs.map((spec) => spec?.name));
    const absent = this.layout.columns.filter(({ name }) => !found.has(name)).map((spec) => this.headerOf(spec));
    const strays = headers.filter((header, i) => header !== "" && !specs[i]);
    const folded = absent.map(fold);
    for (const header of strays) {
      const text = fold(header);
      const likely =
        absent[folded.findIndex((name) => Math.abs(name.length - text.length) < 2 && isOneSlip(text, name))];
      if (likely === undefined) continue;
      const advice = `If it is another column, add data: { ignore: [${quote(header)}] } to the model`;
      throw refusal(grid, `unknown column ${quote(header)}; did you mean "${likely}"? ${advice}`);
    }
    if (specs.some((spec) => spec && spec.role !== "argument")) return;
    if (this.layout.nestings?.some((pair) => pair.every((name) => found.has(name)))) return;
    const wanted = this.layout.columns.filter(({ role }) => role !== "argument").map((spec) => this.headerOf(spec));
    const meant = strays.slice(0, 100).map((header) => nearestName(header, wanted));
    const index = meant.findIndex((name) => name !== undefined);
    const hint = index < 0 ? "" : ` Is ${quote(strays[index])} meant to be "${meant[index]}"?`;
    throw refusal(
      grid,
      `no column is headed by one of the model's variables (${listNames(wanted)}); ` +
        `the headers are ${listNames(grid.header.map(quote))}.${hint} ` +
        "To read a column under another header, add data: { columns: { VARIABLE: HEADER } } to the model",
    );
  }
}

function refusal({ source, headerLine }: Grid, reason: string): EvidenceError {
  return new EvidenceError(reason, { source, line: headerLine });
}
