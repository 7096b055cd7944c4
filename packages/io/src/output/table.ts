/** Text, a number, or nothing. */
export type Cell = string | number | undefined;

/** Output in rows and columns. The rows are made as they are read. */
export interface Table<C = Cell> {
  readonly header: readonly string[];
  readonly rows: Iterable<readonly C[]>;
}

/** The first `count` items, and an iterable of all items that doesn't make those again. */
export function peek<T>(items: Iterable<T>, count: number): [first: T[], all: Iterable<T>] {
  const iterator = items[Symbol.iterator]();
  const first: T[] = [];
  for (let next = iterator.next(); !next.done; next = iterator.next()) if (first.push(next.value) === count) break;
  let index = 0;
  const next = (): IteratorResult<T> => (index < first.length ? { value: first[index++] } : iterator.next());
  return [first, { [Symbol.iterator]: () => ({ next }) }];
}

/** Several headers as one, and where each one's columns went. A name that one of them has twice stands twice. */
export function mergeHeaders(headers: Iterable<readonly string[]>): { header: string[]; places: number[][] } {
  const header: string[] = [];
  const places = Array.from(headers, (names) => {
    const own: number[] = [];
    for (const name of names) {
      const found = header.findIndex((other, i) => other === name && !own.includes(i));
      own.push(found >= 0 ? found : header.push(name) - 1);
    }
    return own;
  });
  return { header, places };
}
