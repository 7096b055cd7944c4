import type { Mixture } from "./mixture";

/** Keeps the values that were asked for most recently, at least one. */
export class RecentCache<Value> {
  private readonly values: Map<string, Value> = new Map();

  constructor(private readonly capacity: number) {}

  get(key: string, compute: () => Value): Value {
    const kept = this.values.get(key);
    // The order matters only once something has to go.
    if (kept !== undefined && this.values.size + 1 <= this.capacity) return kept;
    const value = kept ?? compute();
    this.values.delete(key);
    if (this.values.size + 1 > this.capacity) this.values.delete(this.values.keys().next().value ?? key);
    this.values.set(key, value);
    return value;
  }
}

/** Numbers that the kept patterns may hold between them. A wide table has nearly a pattern a row. */
const KEPT_NUMBERS = 2 ** 22;

/** For what a mixture prepares for each pattern of observed variables. */
export function patternCache<Value>({ weights, names }: Mixture): RecentCache<Value> {
  return new RecentCache(KEPT_NUMBERS / (weights.length * (2 * names.length ** 2 + 200)));
}
