import { indexMap, productOf, stridesOf } from "../tables/indexing";
import { type Recipe, Table, type TermVisitor } from "../tables/table";
import type { Census } from "./census";
import { convolve, Histograms, type HistogramWeights } from "./histograms";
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
  readonly jointSize: number;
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
    this.jointSize = productOf(rest.sizes) * histograms.count;
    this.terms = histograms.types ** counted.length;
    const groundings = productOf(counted.map((_, taken) => Math.max(0, histograms.members - taken)));
    this.inputs = [{ table: input.table, power: input.power * groundings }];
  }

  begin(): Float64Array | undefined {
    return this.withMultinomials ? this.repeated(this.histograms.logMultinomials()) : undefined;
  }

  forEachTerm(visit: TermVisitor, only: (input: Table) => boolean): void {
    const { input, rest, histograms } = this;
    if (!only(input.table)) return;
    const entries = this.counted.map(({ sizes, strides }) => indexMap(sizes, strides));
    const indices = new Int32Array(this.jointSize);
    const powers = entries.map(() => new Float64Array(histograms.count));
    const descend = (types: readonly number[], start: number): void => {
      const depth = types.length;
      if (depth === entries.length) {
        indexMap([...rest.sizes, histograms.count], [...rest.strides, 0], start, indices);
        visit(input.table, indices, this.repeated(powers[depth - 1]));
        return;
      }
      histograms.columns.forEach((column, type) => {
        const taken = types.filter((earlier) => earlier === type).length;
        const [own, above] = [powers[depth], powers[depth - 1]];
        if (above) for (let h = 0; h < own.length; h++) own[h] = above[h] * (column[h] - taken);
        else for (let h = 0; h < own.length; h++) own[h] = input.power * column[h];
        descend([...types, type], start + entries[depth][type]);
      });
    };
    descend([], 0);
  }

  /** A number per histogram, for each value of the other axes. */
  private repeated(numbers: Float64Array): Float64Array {
    if (numbers.length === this.jointSize) return numbers;
    const all = new Float64Array(this.jointSize);
    for (let start = 0; start < all.length; start += numbers.length) all.set(numbers, start);
    return all;
  }
}

const tableOf = (recipe: Recipe): Table => new Table(recipe.jointSize, recipe);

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
