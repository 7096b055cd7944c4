import { ShapeError } from "../errors";

export type Domains = readonly string[];

/**
 * A block row or column stands for every combination of the members of its domains, the last varying fastest.
 * Coefficients list the domains that a block's two sides share in the order of `sizes`.
 */
export interface KroneckerShape {
  readonly sizes: Readonly<Record<string, number>>;
  readonly rows: readonly Domains[];
  /** The same as `rows`, if left out. */
  readonly columns?: readonly Domains[];
}

export type Shape = Required<KroneckerShape>;

export function checkedShape({ sizes, rows, columns = rows }: KroneckerShape): Shape {
  for (const [name, size] of Object.entries(sizes)) {
    if (!Number.isInteger(size) || size < 1) throw new ShapeError(`domain ${name} can't have ${size} members`);
  }
  for (const domains of [...rows, ...columns]) {
    domains.forEach((name, i) => {
      if (!Object.hasOwn(sizes, name)) throw new ShapeError(`domain ${name} has no size`);
      if (domains.indexOf(name) < i) throw new ShapeError(`domain ${name} occurs twice in (${domains})`);
    });
  }
  const copy = (blocks: readonly Domains[]): Domains[] => blocks.map((domains) => [...domains]);
  return { sizes: { ...sizes }, rows: copy(rows), columns: copy(columns) };
}

export function requireSameBlocks(a: readonly Domains[], b: readonly Domains[]): void {
  const show = (blocks: readonly Domains[]): string => blocks.map((domains) => `(${domains})`).join(" ");
  if (JSON.stringify(a) !== JSON.stringify(b)) throw new ShapeError(`the blocks ${show(a)} don't match ${show(b)}`);
}

/** The sizes of two matrices together. */
export function joinedSizes(a: Shape, b: Shape): Shape["sizes"] {
  for (const [name, size] of Object.entries(a.sizes)) {
    if (Object.hasOwn(b.sizes, name) && b.sizes[name] !== size) {
      throw new ShapeError(`domain ${name} has ${size} members in one matrix and ${b.sizes[name]} in the other`);
    }
  }
  return { ...a.sizes, ...b.sizes };
}

export function sizeOf({ sizes }: Shape, domains: Domains): number {
  return domains.reduce((size, name) => size * sizes[name], 1);
}

export function sharedDomains({ sizes, rows, columns }: Shape, s: number, t: number): Domains {
  if (!rows[s] || !columns[t]) throw new ShapeError(`there is no block (${s}, ${t})`);
  return Object.keys(sizes).filter((name) => rows[s].includes(name) && columns[t].includes(name));
}

/** For each of a block's coefficients in turn, the shared domains that carry I. The first has all, the last none. */
export function identitySets(shared: Domains): Domains[] {
  return shared.reduce<Domains[]>((sets, name) => sets.flatMap((set) => [[...set, name], set]), [[]]);
}

/** For each shared domain, replaces every pair of values that differ only in carrying I or J there. */
export function mapPairs(
  shape: Shape,
  shared: Domains,
  values: ArrayLike<number>,
  change: (withI: number, withJ: number, size: number) => readonly [number, number],
): number[] {
  const result = Array.from(values);
  shared.forEach((name, position) => {
    const bit = result.length >> (position + 1);
    for (let i = 0; i < result.length; i++) {
      if (!(i & bit)) [result[i], result[i + bit]] = change(result[i], result[i + bit], shape.sizes[name]);
    }
  });
  return result;
}
