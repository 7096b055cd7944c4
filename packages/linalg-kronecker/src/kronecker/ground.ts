import type { Dense } from "../dense/dense";
import { ShapeError } from "../errors";
import { type Domains, identitySets, mapPairs, type Shape, sharedDomains, sizeOf } from "./shape";

/** The coefficients of block (s, t). */
export type Rho = (s: number, t: number) => ArrayLike<number>;

/** Where each block starts among the ground rows or columns, and then where the last one ends. */
export function startsOf(shape: Shape, blocks: readonly Domains[]): number[] {
  const starts = [0];
  for (const [i, domains] of blocks.entries()) starts.push(starts[i] + sizeOf(shape, domains));
  return starts;
}

function strideOf(shape: Shape, domains: Domains, name: string): number {
  return domains.includes(name) ? sizeOf(shape, domains.slice(domains.indexOf(name) + 1)) : 0;
}

/** For each combination of members of `domains`, the number of its combination of members of `kept`. */
function projection(shape: Shape, domains: Domains, kept: Domains): Int32Array {
  const indices = new Int32Array(sizeOf(shape, domains));
  let filled = 1;
  for (const name of domains.toReversed()) {
    const stride = strideOf(shape, kept, name);
    const end = filled * shape.sizes[name];
    for (let i = filled; i < end; i++) indices[i] = indices[i - filled] + stride;
    filled = end;
  }
  return indices;
}

/** Visits each term with a coefficient: it joins the rows and columns of its block that agree on the domains `kept`. */
function forEachTerm(
  shape: Shape,
  rho: Rho,
  visit: (s: number, t: number, kept: Domains, coefficient: number) => void,
): void {
  for (const s of shape.rows.keys()) {
    for (const t of shape.columns.keys()) {
      const coefficients = rho(s, t);
      for (const [i, kept] of identitySets(sharedDomains(shape, s, t)).entries()) {
        if (coefficients[i] !== 0) visit(s, t, kept, coefficients[i]);
      }
    }
  }
}

export function groundProduct(shape: Shape, rho: Rho, x: ArrayLike<number>): Float64Array {
  const rowStarts = startsOf(shape, shape.rows);
  const columnStarts = startsOf(shape, shape.columns);
  if (x.length !== columnStarts.at(-1)) throw new ShapeError(`expected ${columnStarts.at(-1)} values, not ${x.length}`);
  const y = new Float64Array(rowStarts[shape.rows.length]);
  forEachTerm(shape, rho, (s, t, kept, coefficient) => {
    const sums = new Float64Array(sizeOf(shape, kept));
    const from = projection(shape, shape.columns[t], kept);
    for (let j = 0; j < from.length; j++) sums[from[j]] += x[columnStarts[t] + j];
    const to = projection(shape, shape.rows[s], kept);
    for (let i = 0; i < to.length; i++) y[rowStarts[s] + i] += coefficient * sums[to[i]];
  });
  return y;
}

/** Adds the ground entries to `out`. */
export function expandInto(out: Dense, shape: Shape, rho: Rho): Dense {
  const rowStarts = startsOf(shape, shape.rows);
  const columnStarts = startsOf(shape, shape.columns);
  forEachTerm(shape, rho, (s, t, kept, coefficient) => {
    const columnKeys = projection(shape, shape.columns[t], kept);
    projection(shape, shape.rows[s], kept).forEach((key, i) => {
      const row = out.index(rowStarts[s] + i, columnStarts[t]);
      for (let j = 0; j < columnKeys.length; j++) if (columnKeys[j] === key) out.data[row + j] += coefficient;
    });
  });
  return out;
}

/** The coefficients of a ground matrix, read from the first row of each block. */
export function rhoOfGround(shape: Shape, ground: Dense): Rho {
  const rowStarts = startsOf(shape, shape.rows);
  const columnStarts = startsOf(shape, shape.columns);
  return (s, t) => {
    const shared = sharedDomains(shape, s, t);
    const entries = identitySets(shared).map((same) => {
      const differing = shared.filter((name) => !same.includes(name));
      if (differing.some((name) => shape.sizes[name] === 1)) return 0;
      const column = differing.reduce((at, name) => at + strideOf(shape, shape.columns[t], name), columnStarts[t]);
      return ground.get(rowStarts[s], column);
    });
    return mapPairs(shape, shared, entries, (onDiagonal, offDiagonal) => [onDiagonal - offDiagonal, offDiagonal]);
  };
}
