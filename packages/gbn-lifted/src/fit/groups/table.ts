import { type Population, pick } from "@liftpgm/core";
import { distinctTuples, TupleSet } from "../../columns";
import { type Axis, columnsFor, extend, memberAxes } from "../../evidence/axes";
import { knownTerms } from "../../evidence/known";
import { MAX_ENTRIES } from "../../limits";
import { type Link, type Network, summedDomains, type Variable } from "../../model/network";

/** Up to this many columns, a row's rotations cost less than carrying it through every evaluation. */
const MOST_COLUMNS = 100;
/** Lifting solves each design once, at about this many times the cost of one group for each pair of its rows. */
const COST_OF_A_DESIGN = 10;

/** A column of the table: the product of some inputs, in all rows or only in those of one fixed constant. */
export interface Column {
  readonly inputs: readonly Float64Array[];
  readonly only?: { readonly slots: Float64Array; readonly slot: number };
}

/** A part of the response's mean: a column times a link's weight, and times a fixed constant if there is one. */
export interface Summand {
  readonly link: Link;
  readonly column: number;
  readonly constant?: number;
}

/** One observed variable, whose hidden ancestors all have the same domains. Each group is independent of the others. */
export interface GroupedTable {
  readonly response: Variable;
  /** The hidden ancestors, parents first. */
  readonly effects: readonly Variable[];
  /** The first `effectColumns` are those that effects multiply. An input is NaN in a row that is to be dropped. */
  readonly columns: readonly Column[];
  readonly effectColumns: number;
  readonly summands: readonly Summand[];
  /** The column of ones, and that of the response. */
  readonly ones: number;
  readonly responses: number;
  /** By row. */
  readonly groupOf: Int32Array;
  readonly groups: number;
}

/** The evidence as a table of groups, if the model has that form and lifting would gain too little. */
export function groupedTable(
  network: Network,
  population: Population,
  hidden: ReadonlySet<Variable>,
): GroupedTable | undefined {
  const [response, ...others] = network.variables.filter((own) => own.kind === "random" && !hidden.has(own));
  const effects = response && others.length === 0 ? effectsOf(network, response) : undefined;
  const axes = memberAxes(population);
  if (!effects || response.domains.some((name) => population.domain(name).unnamed > 0)) return undefined;

  const known = knownTerms(network, population, axes);
  const { members, values } = known[response.index];
  const count = values.length;
  const given = response.domains.map((name, a) => [name, members[a]] as const);
  const rows = extend(axes, given, count, [], `rows of ${response.name}`);
  const byRow = new Map<Variable, Float64Array>();
  for (const variable of response.links.flatMap(({ parent, times }) => [parent, ...(times ? [times] : [])])) {
    if (variable.kind === "random" || byRow.has(variable)) continue;
    const own = known[variable.index];
    const terms = new TupleSet({ count: own.values.length, columns: own.members });
    const found = terms.findAll({ count, columns: columnsFor(rows, variable.domains) });
    const column = pickOr(own.values, found, variable.constants?.rest ?? Number.NaN);
    const mayLack = variable.constants?.rest !== undefined || (variable.kind === "input" && network.dropsIncomplete);
    // The general route names what is missing.
    if (!mayLack && found.includes(-1)) return undefined;
    byRow.set(variable, column);
  }

  const { domains } = effects[0];
  const sizes = domains.map((name) => (axes.get(name) as Axis).count);
  const { ids: groupOf, firstRows } = distinctTuples({ count, columns: columnsFor(rows, domains) }, sizes);
  const groups = firstRows.length;
  const table = { response, effects, groupOf, groups, ...columnsOf(response, values, byRow) };
  const { columns, effectColumns } = table;
  const shrinks = count > groups * effectColumns && columns.length <= MOST_COLUMNS;
  if (!shrinks || groups * effectColumns * columns.length > MAX_ENTRIES) return undefined;
  const designs = countDesigns(groupOf, groups, [
    ...members.filter((_, a) => !domains.includes(response.domains[a])),
    ...columns.slice(0, effectColumns).flatMap(({ inputs }) => inputs),
  ]);
  return designs * COST_OF_A_DESIGN * (count / groups) ** 2 > groups ? table : undefined;
}

/** The response's random ancestors, if it has covariates too and they depend only on each other, group by group. */
function effectsOf({ variables, vocabulary, parameters }: Network, response: Variable): Variable[] | undefined {
  const ancestors = new Set([response]);
  for (const variable of variables.toReversed()) {
    if (ancestors.has(variable)) for (const { parent } of variable.links) ancestors.add(parent);
  }
  const effects = variables.filter((own) => own !== response && own.kind === "random" && ancestors.has(own));
  const hasCovariates = response.links.some(({ parent, times }) => times || parent.kind !== "random");
  const sumsNothing = response.links.every(
    ({ parent }) => summedDomains(vocabulary.domains, response, parent).length === 0,
  );
  const arePlain = effects.every(
    ({ domains, links }) =>
      `${domains.toSorted()}` === `${effects[0].domains.toSorted()}` &&
      links.every(({ parent, times }) => parent.kind === "random" && !times),
  );
  const hasNoise = !parameters.isAlwaysZero(response.variance);
  return effects.length > 0 && hasCovariates && sumsNothing && arePlain && hasNoise ? effects : undefined;
}

function pickOr(values: Float64Array, rows: Int32Array, otherwise: number): Float64Array {
  const picked = pick(values, rows);
  for (let row = rows.indexOf(-1); row >= 0; row = rows.indexOf(-1, row + 1)) picked[row] = otherwise;
  return picked;
}

/** @param byRow Each input's values, and each fixed variable's slots. */
function columnsOf(
  response: Variable,
  responses: Float64Array,
  byRow: ReadonlyMap<Variable, Float64Array>,
): Pick<GroupedTable, "columns" | "effectColumns" | "summands" | "ones" | "responses"> {
  const columns: Column[] = [];
  const places = new Map<string, number>();
  const placeOf = (inputs: readonly Variable[], only?: Column["only"]): number => {
    const key = `${inputs.map(({ index }) => index)}:${only?.slot}`;
    if (!places.has(key)) {
      places.set(key, columns.length);
      columns.push({ inputs: inputs.map((input) => byRow.get(input) as Float64Array), only });
    }
    return places.get(key) as number;
  };
  const summandsOf = (link: Link): Summand[] => {
    const inputs = [link.parent, link.times].filter((own): own is Variable => own?.kind === "input");
    if (link.parent.kind !== "fixed") return [{ link, column: placeOf(inputs) }];
    const slots = byRow.get(link.parent) as Float64Array;
    return [...new Set(slots)].map((slot) => ({ link, constant: slot, column: placeOf(inputs, { slots, slot }) }));
  };
  const ofEffects = response.links.filter(({ parent }) => parent.kind === "random").flatMap(summandsOf);
  const effectColumns = columns.length;
  const summands = [
    ...ofEffects,
    ...response.links.filter(({ parent }) => parent.kind !== "random").flatMap(summandsOf),
  ];
  const ones = placeOf([]);
  return { columns: [...columns, { inputs: [responses] }], effectColumns, summands, ones, responses: columns.length };
}

/** About how many different sequences of these numbers the groups have. It only steers the choice of route. */
function countDesigns(groupOf: Int32Array, groups: number, byRow: readonly ArrayLike<number>[]): number {
  const prints = new Float64Array(groups);
  for (const numbers of byRow) stamp(prints, groupOf, numbers);
  return prints.sort().filter((print, group) => print !== prints[group - 1]).length;
}

function stamp(prints: Float64Array, groupOf: Int32Array, input: ArrayLike<number>): void {
  for (let row = 0; row < input.length; row++) prints[groupOf[row]] = 0.987654321 * prints[groupOf[row]] + input[row];
}
