interface Anchor {
  readonly serial: number;
  results?: Map<string, unknown>;
}

const RESULTS_PER_ANCHOR = 1024;

/**
 * Remembers results by the identity of the immutable objects that they were made from, so none can go stale. A result
 * is kept by the youngest of its sources, and is freed with it.
 */
export class Memo {
  private readonly anchors = new WeakMap<object, Anchor>();
  private readonly root: Anchor = { serial: 0 };
  private serials = 0;

  /** `tag` spells whatever else the result depends on. */
  get<T>(tag: string, sources: readonly object[], make: () => T): T {
    let youngest = this.root;
    let key = `${tag}|`;
    for (const source of sources) {
      const anchor = this.anchorOf(source);
      if (anchor.serial > youngest.serial) youngest = anchor;
      key += `${anchor.serial},`;
    }
    youngest.results ??= new Map();
    const { results } = youngest;
    const known = results.get(key);
    if (known !== undefined) return known as T;
    const result = make();
    if (results.size >= RESULTS_PER_ANCHOR) results.delete(results.keys().next().value as string);
    results.set(key, result);
    return result;
  }

  private anchorOf(source: object): Anchor {
    return this.anchors.getOrInsertComputed(source, () => ({ serial: ++this.serials, results: undefined }));
  }
}

/** Makes the value on the first call, and keeps it. */
export function once<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= make();
    return value;
  };
}
