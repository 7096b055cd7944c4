/** The series of a model with `by`, in order of first appearance. Without `by` there is one, with an empty key. */
export class SeriesNames {
  private constructor(
    readonly keys: (readonly string[])[],
    private readonly indices: Map<string, number>,
  ) {}

  static for(by: readonly string[]): SeriesNames {
    const names = new SeriesNames([], new Map());
    if (by.length === 0) names.add([]);
    return names;
  }

  copy(): SeriesNames {
    return new SeriesNames([...this.keys], new Map(this.indices));
  }

  /** The index of a series, which may be new. */
  add(key: readonly string[]): number {
    const text = key.length === 1 ? key[0] : key.join("\0");
    return this.indices.getOrInsertComputed(text, () => this.keys.push(key) - 1);
  }

  /** The series whose keys match, where null matches anything. */
  matching(pattern: readonly (string | null)[]): number[] {
    if (!pattern.includes(null)) {
      const index = this.indices.get(pattern.join("\0"));
      return index === undefined ? [] : [index];
    }
    const fits = (index: number): boolean => pattern.every((part, i) => part === null || part === this.keys[index][i]);
    const all = this.keys.map((_, index) => index);
    return pattern.every((part) => part === null) ? all : all.filter(fits);
  }
}
