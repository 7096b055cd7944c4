import { type ConditionOptions, type Domain, formatCount, QueryError, TooCostlyError } from "@liftpgm/core";
import { describeFactor, type Factor } from "./model/structure";
import type { Table } from "./tables/table";

export interface Limits extends Pick<ConditionOptions, "maxCost"> {
  /** The most entries of one table, which take 8 to 32 bytes each. Default 2^25. */
  readonly maxTableSize?: number;
  /** The most parfactors into which evidence and queries may split the model. Default 200,000. */
  readonly maxParfactors?: number;
}

const DEFAULTS: Required<Limits> = { maxCost: 4e9, maxTableSize: 2 ** 25, maxParfactors: 200_000 };
const TABLES_AT_ONCE = 8;
/** Index maps are 32-bit. */
const LARGEST_TABLE = 2 ** 30;

export const costOf = (steps: readonly Table[]): number => steps.reduce((cost, step) => cost + step.cost, 0);

const entriesOf = (steps: readonly Table[]): number => steps.reduce((entries, step) => entries + step.extent, 0);

export function largestOf(steps: readonly Table[]): Table | undefined {
  let largest = steps[0];
  for (const step of steps) if (step.extent > largest.extent) largest = step;
  return largest;
}

/** Refuses a job that is past a limit, naming the factor and the domains that make it so. */
export class Budget implements Required<Limits> {
  readonly maxCost: number;
  readonly maxTableSize: number;
  readonly maxParfactors: number;

  constructor(
    private readonly factors: readonly Factor[],
    private readonly domains: ReadonlyMap<string, Domain>,
    limits: Limits,
  ) {
    const read = (name: keyof Limits): number => {
      const limit = limits[name] ?? DEFAULTS[name];
      if (!(limit > 0)) throw new QueryError(`${name} must be above 0, not ${limit}`);
      return limit;
    };
    this.maxCost = read("maxCost");
    this.maxTableSize = Math.min(read("maxTableSize"), LARGEST_TABLE);
    this.maxParfactors = read("maxParfactors");
  }

  /** Factors without a lifted form get a share of the limit on parfactors, which keeps a refusal quick. */
  get maxGroundings(): number {
    return this.maxParfactors / 10;
  }

  /** An elimination keeps its tables for the sweep back, so their sum bounds its memory. */
  private get maxEntries(): number {
    return TABLES_AT_ONCE * Math.max(this.maxTableSize, DEFAULTS.maxTableSize);
  }

  allows(steps: readonly Table[]): boolean {
    const largest = largestOf(steps)?.extent ?? 0;
    return largest <= this.maxTableSize && costOf(steps) <= this.maxCost && entriesOf(steps) <= this.maxEntries;
  }

  checkSteps(steps: readonly Table[]): void {
    const largest = largestOf(steps);
    if (!largest) return;
    this.check(
      "eliminating its variables",
      largest.extent,
      "entries or more in one table",
      this.maxTableSize,
      largest.origin,
    );
    this.check("exact inference", costOf(steps), "operations", this.maxCost, largest.origin);
    this.check("exact inference", entriesOf(steps), "entries in all tables", this.maxEntries, largest.origin);
  }

  checkTable(activity: string, size: number, origin: number): void {
    this.check(activity, size, "entries in one table", this.maxTableSize, origin);
  }

  checkCopies(count: number, origin: number): void {
    this.check("telling members apart", count, "parfactors", this.maxParfactors, origin);
  }

  /** `origin` is a factor's index, or -1. */
  check(activity: string, estimate: number, unit: string, limit: number, origin: number): void {
    if (estimate <= limit) return;
    const need = `${activity} would take ${formatCount(estimate)} ${unit}, and the limit is ${formatCount(limit)}`;
    const factor = this.factors[origin];
    if (!factor) throw new TooCostlyError(need, estimate, limit);
    const domains = [...new Set(factor.domains)].map(
      (name) => `${name} (${formatCount(this.domains.get(name)?.size ?? 0)} members)`,
    );
    const over = domains.length > 0 ? ` over ${domains.join(" and ")}` : "";
    throw new TooCostlyError(`${describeFactor(factor)}${over} is too costly: ${need}`, estimate, limit);
  }
}
