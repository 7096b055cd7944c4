import type { Mixture } from "./mixture";

/** Keeps the values that were asked for most recently, at least one. */
export class RecentCache<Value> {
  private readonly values: Map<string, Value> = new Map();

  constructor(private readonly capacity: number) {}

  get(key: string, compute: () => Value): Value {
    const value = this.values.get(key) ?? compute();
    this.values.delete(key);
    for (const oldest of this.values.keys()) {
      if (this.values.size + 1 <= this.capacity) break;
      this.values.delete(oldest);
    }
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
