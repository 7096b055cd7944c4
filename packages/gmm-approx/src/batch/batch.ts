import { formatCount, type PlainRows, TooCostlyError, valuesOfRow } from "@liftpgm/core";
import { type Dense, type Shapes, WORKSPACE_LIMIT, withScratch } from "@liftpgm/linalg-kronecker";
import { patternCache, type RecentCache } from "../cache";
import type { Mixture } from "../mixture";
import { Pattern, splitObserved } from "../pattern";
import { divide, type Group, groupByPattern } from "./groups";
import { type Packed, packScattered, packShared, type SharedPacked } from "./packing";
import { ScatteredTile } from "./scattered-tile";
import { SharedTile } from "./shared-tile";
import { type Tile, type TileName, type TileSetting, tileShapes } from "./tile";

/** What to do with rows that take one route together, and the memory that it needs beside the tile's. */
export interface TileJob<Name extends string> {
  shapes(packed: Packed, capacity: number): Shapes<Name>;
  run(tile: Tile, rows: Int32Array, memory: Record<Name, Dense>): void;
}

/** A mixture made ready for tables that ask for certain variables. */
export class Batch {
  private readonly packings: RecentCache<SharedPacked>;
  private scattered: Packed | undefined;

  constructor(
    readonly mixture: Mixture,
    readonly query: readonly number[],
    readonly epsilon: number | undefined,
  ) {
    this.packings = patternCache(mixture);
  }

  run<Name extends string>(
    table: PlainRows,
    job: TileJob<Name>,
    groups: readonly Group[] = groupByPattern(table),
  ): void {
    const { mixture, epsilon } = this;
    const runOn = <Layout extends Packed>(
      Route: new (packed: Layout, setting: TileSetting) => Tile,
      packed: Layout,
      rows: Int32Array,
    ): void => {
      const own = tileShapes(packed, rows.length);
      const shapes = { ...own, ...job.shapes(packed, own.values[0]) } as Shapes<Name | TileName>;
      checkRoom(shapes);
      withScratch(shapes, (memory) => job.run(new Route(packed, { mixture, table, epsilon, memory }), rows, memory));
    };
    const { shared, scattered } = divide(groups, mixture.names.length);
    const precisions = scattered.length > 0 && mixture.precisions;
    for (const { rows } of precisions ? shared : groups) {
      runOn(SharedTile, this.packedFor(valuesOfRow(table, rows[0])), rows);
    }
    if (!precisions) return;
    this.scattered ??= packScattered(mixture, precisions);
    runOn(ScatteredTile, this.scattered, scattered);
  }

  private packedFor(values: Float64Array): SharedPacked {
    const { observed, hidden } = splitObserved(values);
    return this.packings.get(observed.join(), () => {
      const queried = new Set(this.query);
      const targets = hidden.filter((variable) => queried.has(variable));
      return packShared(new Pattern(this.mixture, observed), targets);
    });
  }
}

function checkRoom(shapes: Shapes<string>): void {
  const needed = Object.values(shapes).reduce((sum, [rows, columns]) => sum + rows * columns + 8, 0);
  if (needed <= WORKSPACE_LIMIT) return;
  const reason = `rows on this mixture need ${formatCount(needed)} numbers at once; use fewer components or variables`;
  throw new TooCostlyError(reason, needed, WORKSPACE_LIMIT);
}
