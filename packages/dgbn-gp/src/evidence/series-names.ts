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
    const text = key.join("\0");
    const index = this.indices.get(text) ?? this.keys.push(key) - 1;
    this.indices.set(text, index);
    return index;
  }

  /** The series whose keys match, where null matches anything. */
  matching(pattern: readonly (string | null)[]): number[] {
    if (!pattern.includes(null)) {
      const index = this.indices.get(pattern.join("\0"));
      return index === undefined ? [] : [index];
    }
    return this.keys.flatMap((key, index) =>
      pattern.every((part, i) => part === null || part === key[i]) ? index : [],
    );
  }
}
