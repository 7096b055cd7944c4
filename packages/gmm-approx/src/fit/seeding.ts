import { EvidenceError, type PlainRows, type Random } from "@liftpgm/core";
import { dense } from "@liftpgm/linalg-kronecker";
import { groupByPattern } from "../batch/groups";
import { Mixture } from "../mixture";
import type { Data } from "./expectation";

const LEAST_SAMPLE = 2000;
/** Rows in the sample for each mean that is to be found. */
const SAMPLE_PER_MEAN = 20;
const LLOYD_ITERATIONS = 10;
/** Keeps a start whose clusters happen to agree on a variable from being singular. EM moves on from it. */
const LEAST_VARIANCE_SHARE = 1e-3;

/** Draws starting values by k-means++ on standardised columns, so that units don't matter. */
export class Seeder {
  /** Of a long table, the rows on which starts are drawn and compared. */
  readonly sample: Data;
  private readonly centres: number[];
  private readonly scales: number[];
  /** Standardised rows, with NaN where a cell is missing. */
  private readonly points: Float64Array[];

  constructor(
    private readonly names: readonly string[],
    { table, groups }: Data,
    mostComponents: number,
  ) {
    const cells = table.columns.map((column) => (column ?? new Float64Array(0)).filter((x) => !Number.isNaN(x)));
    this.centres = cells.map((values) => values.reduce((sum, x) => sum + x, 0) / values.length);
    this.scales = cells.map((values, j) => {
      if (values.every((x) => x === values[0])) {
        throw new EvidenceError(`${names[j]} is ${values[0]} in every row that has it, so it has no variance to fit`);
      }
      return Math.sqrt(values.reduce((sum, x) => sum + (x - this.centres[j]) ** 2, 0) / values.length);
    });
    const cell = (row: number, j: number): number =>
      ((table.columns[j]?.[row] ?? 0) - this.centres[j]) / this.scales[j];
    // Sorted by a projection, the sample doesn't depend on the order of the rows.
    const keys = new Float64Array(table.count);
    names.forEach((_, j) => {
      const direction = Math.sqrt(j + Math.PI);
      for (let row = 0; row < keys.length; row++) keys[row] += direction * (cell(row, j) || 0);
    });
    const rows = groups.flatMap((group) => [...group.rows]).sort((a, b) => keys[a] - keys[b]);
    const length = Math.min(rows.length, Math.max(LEAST_SAMPLE, SAMPLE_PER_MEAN * names.length * mostComponents));
    const chosen = Array.from({ length }, (_, i) => rows[Math.floor(((i + 0.5) * rows.length) / length)]);
    const part: PlainRows = {
      count: length,
      columns: table.columns.map((column) => column && Float64Array.from(chosen, (row) => column[row])),
      placeOf: (row) => table.placeOf(chosen[row]),
    };
    this.sample = { table: part, groups: groupByPattern(part), count: length };
    this.points = chosen.map((row) => Float64Array.from(names, (_, j) => cell(row, j)));
  }

  /** The clusters' shares and centres, each with the pooled variances within clusters. */
  draw(components: number, random: Random): Mixture {
    const { names, points, scales } = this;
    let means = this.spreadCentres(components, random);
    let clusters: Float64Array[][] = [];
    for (let i = 0; i < LLOYD_ITERATIONS; i++) {
      clusters = means.map(() => []);
      for (const point of points) clusters[nearest(point, means)].push(point);
      means = means.map((mean, k) => mean.map((old, j) => averageOf(clusters[k].map((point) => point[j])) ?? old));
    }
    const covariance = dense(names.length, names.length);
    names.forEach((_, j) => {
      const squares = clusters.flatMap((cluster, k) => cluster.map((point) => (point[j] - means[k][j]) ** 2));
      covariance.set(j, j, scales[j] ** 2 * Math.max(averageOf(squares) ?? 1, LEAST_VARIANCE_SHARE));
    });
    return new Mixture(
      names,
      Float64Array.from(clusters, ({ length }) => (length + 1) / (points.length + components)),
      means.map((mean) => mean.map((z, j) => this.centres[j] + scales[j] * z)),
      means.map(() => covariance),
    );
  }

  /** Each next centre is the best of a few rows, drawn by their squared distance from the centres so far. */
  private spreadCentres(components: number, random: Random): Float64Array[] {
    const { points } = this;
    const centres: Float64Array[] = [];
    let distances: Float64Array = new Float64Array(points.length).fill(1);
    while (centres.length < components) {
      const tries = centres.length > 0 ? 2 + Math.floor(Math.log(components)) : 1;
      const candidates = Array.from({ length: tries }, () => {
        const centre = points[random.choose(distances)].map((z) => z || 0);
        const rest = distances.map((old, i) => Math.min(centres.length ? old : Infinity, distance(points[i], centre)));
        return { centre, rest, total: rest.reduce((sum, d) => sum + d, 0) };
      });
      const best = candidates.reduce((a, b) => (b.total < a.total ? b : a));
      centres.push(best.centre);
      distances = best.rest;
    }
    return centres;
  }
}

/** Squared, over the cells that the point has. */
function distance(point: Float64Array, centre: Float64Array): number {
  let sum = 0;
  for (let j = 0; j < point.length; j++) sum += (point[j] - centre[j]) ** 2 || 0;
  return sum;
}

function nearest(point: Float64Array, centres: readonly Float64Array[]): number {
  const distances = centres.map((centre) => distance(point, centre));
  return distances.reduce((best, d, k) => (d < distances[best] ? k : best), 0);
}

function averageOf(values: readonly number[]): number | undefined {
  const present = values.filter((x) => !Number.isNaN(x));
  return present.length > 0 ? present.reduce((sum, x) => sum + x, 0) / present.length : undefined;
}
