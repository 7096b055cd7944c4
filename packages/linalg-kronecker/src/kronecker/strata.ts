import { type Dense, dense } from "../dense/dense";
import { type Domains, identitySets, mapPairs, type Shape, sharedDomains, sizeOf } from "./shape";

/**
 * A vector over a domain is a constant plus contrasts, which sum to 0. Both I and J keep the two parts apart.
 * A stratum is the part that is a contrast in just these domains; the matrix acts on it as one small `operator`.
 */
export interface Stratum {
  readonly contrasts: Domains;
  /** The blocks that have all of those domains. They are the rows and columns of `operator`. */
  readonly rows: readonly number[];
  readonly columns: readonly number[];
  readonly operator: Dense;
}

export type Strata = ReadonlyMap<string, Stratum>;

/** A domain with one member has no contrasts. */
function contrastsIn({ sizes }: Shape, domains: Domains): Domains {
  return domains.filter((name) => sizes[name] > 1).sort();
}

function keyOf(shape: Shape, domains: Domains): string {
  return JSON.stringify(contrastsIn(shape, domains));
}

/** All strata of the zero matrix. */
export function emptyStrata(shape: Shape): Strata {
  const strata = new Map<string, Stratum>();
  for (const domains of [...shape.rows, ...shape.columns]) {
    for (const contrasts of identitySets(contrastsIn(shape, domains))) {
      const key = keyOf(shape, contrasts);
      if (strata.has(key)) continue;
      const [rows, columns] = [shape.rows, shape.columns].map((blocks) =>
        [...blocks.keys()].filter((block) => contrasts.every((name) => blocks[block].includes(name))),
      );
      strata.set(key, { contrasts, rows, columns, operator: dense(rows.length, columns.length) });
    }
  }
  return strata;
}

/** How often the stratum's operator occurs in the matrix. */
export function multiplicity({ sizes }: Shape, { contrasts }: Stratum): number {
  return contrasts.reduce((count, name) => count * (sizes[name] - 1), 1);
}

/** Block (s, t) sums a constant over this many members: those of the domains that only its columns have. */
export function summedOver(shape: Shape, s: number, t: number): number {
  return sizeOf(
    shape,
    shape.columns[t].filter((name) => !shape.rows[s].includes(name)),
  );
}

/** The entries that block (s, t) has in the strata, as 1 × 1 views in the order of its coefficients. */
function entriesOf(shape: Shape, strata: Strata, s: number, t: number): Dense[] {
  return identitySets(sharedDomains(shape, s, t)).map((contrasts) => {
    const { rows, columns, operator } = strata.get(keyOf(shape, contrasts)) as Stratum;
    return operator.block(rows.indexOf(s), columns.indexOf(t), 1, 1);
  });
}

/** a·I + b·J multiplies contrasts by a and constants by a + n·b. */
export function writeRho(shape: Shape, strata: Strata, s: number, t: number, rho: readonly number[]): void {
  const factors = mapPairs(shape, sharedDomains(shape, s, t), rho, (a, b, n) => [n > 1 ? a : a + b, a + n * b]);
  for (const [i, entry] of entriesOf(shape, strata, s, t).entries()) entry.fill(factors[i] * summedOver(shape, s, t));
}

export function readRho(shape: Shape, strata: Strata, s: number, t: number): number[] {
  const factors = entriesOf(shape, strata, s, t).map((entry) => entry.get(0, 0) / summedOver(shape, s, t));
  return mapPairs(shape, sharedDomains(shape, s, t), factors, (contrast, constant, n) => [
    contrast,
    (constant - contrast) / n,
  ]);
}
