import { once } from "../memo";
import { indexMap } from "../tables/indexing";
import { type Recipe, SLAB_LENGTH, type Slab, Table } from "../tables/table";
import { Histograms } from "./histograms";

/** A table over some other variables' joint values, the contexts, and then the histograms. */
export interface HistogramWeights {
  readonly histograms: Histograms;
  readonly table: Table;
}

/**
 * A run for each context and each histogram of all members, with an entry for each histogram of the few: its weight
 * times that of the histogram which it leaves for the many, or 0 if it leaves none.
 */
class Convolution implements Recipe {
  readonly runLength: number;
  readonly inputs: Recipe["inputs"];
  readonly terms: number;
  readonly size: number;

  constructor(
    private readonly few: HistogramWeights,
    private readonly many: HistogramWeights,
    private readonly all: Histograms,
  ) {
    this.runLength = few.histograms.count;
    this.inputs = [few, many].map(({ table }) => ({ table, power: 1 }));
    this.terms = all.types + 1;
    this.size = (few.table.size / this.runLength) * all.count;
  }

  *slabs(): Generator<Slab> {
    const { few, many, all, runLength } = this;
    const mostRuns = Math.min(Math.ceil(SLAB_LENGTH / runLength), all.count);
    const ofFew = indexMap([mostRuns, runLength], [0, 1]);
    const rests = { indices: new Int32Array(ofFew.length), logs: new Float64Array(ofFew.length) };
    const wholes = all.newColumns(mostRuns);
    const parts = few.histograms.list(0, few.histograms.newColumns(runLength));
    const steps = many.histograms.indexSteps();
    for (let context = 0; context * all.count < this.size; context++) {
      for (let from = 0; from < all.count; from += mostRuns) {
        const runs = Math.min(mostRuns, all.count - from);
        const ofMany = once(() => subtract(all.list(from, wholes), parts, steps, rests));
        yield {
          first: context * all.count + from,
          runs,
          begin: (joint) => joint.set(ofMany().logs.subarray(0, runs * runLength)),
          forEachTerm(visit, only) {
            if (only(few.table)) visit(few.table, context * runLength, ofFew, 1);
            if (only(many.table)) visit(many.table, context * many.histograms.count, ofMany().indices, 1);
          },
        };
      }
    }
  }
}

/** What each part leaves of each whole histogram, the part fastest. */
interface Rests {
  readonly indices: Int32Array;
  /** 0, or -Infinity where the part doesn't fit into the whole. */
  readonly logs: Float64Array;
}

function subtract(
  wholes: readonly Float64Array[],
  parts: readonly Float64Array[],
  steps: readonly Int32Array[],
  out: Rests,
): Rests {
  const { indices, logs } = out;
  const [wholeCount, partCount] = [wholes[0].length, parts[0].length];
  indices.fill(0);
  // Until the end, the logs hold the rest's members of the types so far.
  logs.fill(0);
  for (let type = 0; type < wholes.length; type++) {
    const [part, step] = [parts[type], steps[type] as Int32Array | undefined];
    for (let w = 0, j = 0; w < wholeCount; w++) {
      const whole = wholes[type][w];
      for (let p = 0; p < partCount; p++, j++) {
        const sum = logs[j] + whole - part[p];
        if (whole < part[p] || sum < 0 || (step && sum >= step.length)) logs[j] = -Infinity;
        else if (!step) logs[j] = 0;
        else {
          logs[j] = sum;
          indices[j] += step[sum];
        }
      }
    }
  }
  return out;
}

/** The weights of the histograms of two sets of members together. */
export function convolve(first: HistogramWeights, second: HistogramWeights): HistogramWeights {
  const [few, many] = first.histograms.members <= second.histograms.members ? [first, second] : [second, first];
  const histograms = new Histograms(few.histograms.members + many.histograms.members, few.histograms.types);
  const recipe = new Convolution(few, many, histograms);
  return { histograms, table: new Table(recipe.size, recipe) };
}
