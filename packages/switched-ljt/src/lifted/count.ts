import { once } from "../memo";
import { indexMap, productOf, stridesOf } from "../tables/indexing";
import { type Recipe, SLAB_LENGTH, type Slab, Table } from "../tables/table";
import type { Census } from "./census";
import { convolve, type HistogramWeights } from "./convolution";
import { Histograms } from "./histograms";
import { type Atom, atomOf, type Parfactor, renamed, sizesOf } from "./parfactor";
import type { Workspace } from "./workspace";

/** Axes of a table, as {@link indexMap} takes them. */
interface Axes {
  readonly sizes: readonly number[];
  readonly strides: readonly number[];
}

/**
 * A table over the `rest` of an input's axes and then the histograms h. With one counted logical variable it is
 * Π φ(t)^h[t]; with two, Π φ(t, u)^(h[t] · (h[u] − [t = u])); and so on.
 */
class Powers implements Recipe {
  readonly size: number;
  readonly runLength = 1;
  readonly terms: number;
  readonly inputs: Recipe["inputs"];

  constructor(
    private readonly input: { readonly table: Table; readonly power: number },
    private readonly rest: Axes,
    /** For each counted logical variable, the axes that make up its type. */
    private readonly counted: readonly Axes[],
    private readonly histograms: Histograms,
    /** Whether each histogram is weighted by the number of its assignments. */
    private readonly withMultinomials = false,
  ) {
    this.size = productOf(rest.sizes) * histograms.count;
    this.terms = histograms.types ** counted.length;
    const groundings = productOf(counted.map((_, taken) => Math.max(0, histograms.members - taken)));
    this.inputs = [{ table: input.table, power: input.power * groundings }];
  }

  *slabs(): Generator<Slab> {
    const { input, histograms, size } = this;
    const restEntries = indexMap(this.rest.sizes, this.rest.strides);
    const typeEntries = this.counted.map(({ sizes, strides }) => indexMap(sizes, strides));
    const indices = new Int32Array(Math.min(size, SLAB_LENGTH));
    const powers = typeEntries.map(() => new Float64Array(indices.length));
    const room = histograms.newColumns(indices.length);
    for (let first = 0; first < size; first += SLAB_LENGTH) {
      const runs = Math.min(SLAB_LENGTH, size - first);
      const columns = once(() => histograms.list(first % histograms.count, room));
      const forEachTerm: Slab["forEachTerm"] = (visit, only) => {
        if (!only(input.table)) return;
        for (let j = 0, other = Math.floor(first / histograms.count); j < runs; other++) {
          const end = (other + 1) * histograms.count - first;
          indices.fill(restEntries[other], j, end);
          j = end;
        }
        const descend = (types: readonly number[], base: number): void => {
          const depth = types.length;
          if (depth === typeEntries.length) {
            visit(input.table, base, indices, powers[depth - 1]);
            return;
          }
          columns().forEach((column, type) => {
            const taken = types.filter((earlier) => earlier === type).length;
            raise(powers[depth], powers[depth - 1] ?? input.power, column, taken);
            descend([...types, type], base + typeEntries[depth][type]);
          });
        };
        descend([], 0);
      };
      const begin = (joint: Float64Array): void => histograms.logMultinomials(columns(), runs, joint);
      yield { first, runs, forEachTerm, begin: this.withMultinomials ? begin : undefined };
    }
  }
}

/** Multiplies the powers so far by the members of one type that a further logical variable can take. */
function raise(out: Float64Array, above: number | Float64Array, members: Float64Array, taken: number): void {
  if (typeof above === "number") for (let h = 0; h < members.length; h++) out[h] = above * members[h];
  else for (let h = 0; h < members.length; h++) out[h] = above[h] * (members[h] - taken);
}

const tableOf = (recipe: Powers): Table => new Table(recipe.size, recipe);

/** The parfactor with the histogram in place of its atoms on the counted cell. */
function countLink(link: Parfactor, { cell, blocks }: Census, histograms: Histograms, histogram: Atom): Parfactor {
  const strides = stridesOf(sizesOf(link.atoms));
  const numbers = link.logvars.map((_, logvar) => logvar);
  const staying = numbers.filter((logvar) => link.logvars[logvar] !== cell);
  const typeAxes = (logvar: number): Axes => ({
    sizes: blocks.map(({ variable }) => variable.size),
    strides: blocks.map(
      ({ key }) => strides[link.atoms.findIndex((atom) => atom.block.key === key && atom.logvars[0] === logvar)] ?? 0,
    ),
  });
  const rest = link.atoms.filter(({ block }) => !block.logvars.includes(cell));
  const restAxes = { sizes: sizesOf(rest), strides: rest.map((atom) => strides[link.atoms.indexOf(atom)]) };
  const counted = numbers.filter((logvar) => !staying.includes(logvar)).map(typeAxes);
  return {
    logvars: staying.map((logvar) => link.logvars[logvar]),
    atoms: [...renamed(rest, (logvar) => staying.indexOf(logvar)), histogram],
    table: tableOf(new Powers(link, restAxes, counted, histograms)),
    power: 1,
  };
}

/** For each histogram of all the shares' members, the summed weight of the assignments that have it. */
function weigh({ shares, context, types }: Census, maximise: boolean): HistogramWeights {
  const rest = { sizes: [productOf(sizesOf(context))], strides: [types] };
  return shares
    .toSorted((a, b) => a.members - b.members)
    .map(({ members, weights }): HistogramWeights => {
      const histograms = new Histograms(members, types);
      const input = { table: weights, power: 1 };
      return {
        histograms,
        table: tableOf(new Powers(input, rest, [{ sizes: [types], strides: [1] }], histograms, !maximise)),
      };
    })
    .reduce(convolve);
}

/** Replaces the census's blocks by one ground variable, whose values are the histograms of the members' types. */
export function count(workspace: Workspace, census: Census, maximise: boolean): void {
  const { histograms, table } = weigh(census, maximise);
  const histogram = atomOf({ key: `#${table.serial}`, size: histograms.count });
  workspace.replace(
    census.units.flatMap(({ parfactors }) => parfactors),
    [
      { logvars: [], atoms: [...census.context, histogram], table, power: 1 },
      ...census.links.map((link) => countLink(link, census, histograms, histogram)),
    ],
  );
  workspace.rescale(census.scale);
  for (const { blocks } of census.units) for (const block of blocks) workspace.average(block);
}
