import { checkDraws, type Random, seededRandom } from "@liftpgm/core";
import { distinctTuples } from "../columns";
import { subtractShare } from "../lifting/projection";
import { sizesOf } from "../lifting/strata";
import { checkCost, checkEntries } from "../limits";
import type { Reach } from "./reach";
import type { Terms } from "./terms";

/** What drawing one normal number costs, in operations. */
const NORMAL_COST = 50;

/** Joint draws, as a column per term. No covariance matrix is formed, so the cost grows in step with the terms. */
export function drawTerms(terms: Terms, count: number, seed: number | undefined): Float64Array[] {
  checkDraws(count, terms.count);
  const grids = terms.reaches.map((reach) => new MemberGrid(reach));
  const cost = grids.reduce((sum, { size, reach }) => sum + count * size * (reach.cost + NORMAL_COST), 0);
  checkCost(cost, terms.solution.maxCost, "too many draws of too many terms");
  const random = seededRandom(seed);
  const columns = Array.from(terms.means(), (mean) => new Float64Array(count).fill(mean));
  for (let draw = 0; draw < count; draw++) for (const grid of grids) grid.addDraw(random, columns, draw);
  return columns;
}

/**
 * The members that a query names in a stratum, as a grid. Along a cell of n members, t of them named, their contrasts
 * have covariance I − J/n = (I − aJ)² for a = (1 − √(1 − t/n)) / t, which turns independent draws into them.
 */
class MemberGrid {
  readonly size: number;
  private readonly extents: number[] = [];
  /** By term. */
  private readonly points: Int32Array;

  constructor(readonly reach: Reach) {
    const { members, nodes } = reach.queried;
    this.points = new Int32Array(members.count);
    for (const column of members.columns) {
      const { ids, firstRows } = distinctTuples({ count: members.count, columns: [column] }, [2 ** 31]);
      this.points = this.points.map((point, i) => point * firstRows.length + ids[i]);
      this.extents.push(firstRows.length);
    }
    this.size = this.extents.reduce((a, b) => a * b, 1);
    checkEntries(this.size * nodes.length, "numbers for each draw");
  }

  addDraw(random: Random, columns: readonly Float64Array[], draw: number): void {
    const { terms, nodes, places } = this.reach.queried;
    const grid = new Float64Array(this.size * nodes.length);
    for (let point = 0; point < this.size; point++) grid.set(this.reach.draw(random), point * nodes.length);
    let stride = grid.length;
    sizesOf(this.reach.stratum).forEach((size, a) => {
      const extent = this.extents[a];
      stride /= extent;
      subtractShare(grid, { start: 0, end: grid.length, stride, extent }, size * (1 + Math.sqrt(1 - extent / size)));
    });
    for (let i = 0; i < terms.length; i++) columns[terms[i]][draw] += grid[this.points[i] * nodes.length + places[i]];
  }
}
