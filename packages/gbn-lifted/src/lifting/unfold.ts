import { EvidenceError, join, pick } from "@liftpgm/core";
import { distinctTuples, indicesWhere, pickTuples, TupleSet, type Tuples } from "../columns";
import { columnsFor, extend } from "../evidence/axes";
import { checkEntries } from "../limits";
import type { Link, Network, Variable } from "../model/network";
import { productPerTuple } from "./blocks";
import { cellsOf } from "./cells";
import { type BlockGraph, FIXED, HIDDEN, IMPOSED, INPUT, type Layer, OBSERVED, type Seeds } from "./graph";
import type { Lifting } from "./lifting";

/** Blocks that are needed as nodes. Their places in their layer are filled in once that layer is built. */
interface Request {
  readonly cells: Tuples;
  places: Int32Array;
}

/** The edges of one link, whose parents are the requested blocks. */
interface Bundle extends Request {
  readonly link: Link;
  readonly children: Int32Array;
  /** NaN where the input that multiplies the weight is missing. */
  readonly factors: Float64Array;
}

interface Draft {
  readonly cells: TupleSet;
  readonly blocks: Int32Array;
  readonly states: Uint8Array;
  readonly bundles: readonly Bundle[];
}

const UNPLACED = new Int32Array(0);

/** The graph of the seeds and their ancestors, which are all that their distribution depends on. O(edges). */
export function unfold(lifting: Lifting, seeds: Seeds): BlockGraph {
  const { variables } = lifting.network;
  const seeded = variables.map(({ index }): Request[] =>
    seeds[index] ? [{ cells: seeds[index], places: UNPLACED }] : [],
  );
  const requests = seeded.map((own) => [...own]);
  const drafts: Draft[] = [];
  for (const variable of variables.toReversed()) {
    const draft = draftLayer(lifting, variable, requests[variable.index]);
    for (const bundle of draft.bundles) requests[bundle.link.parent.index].push(bundle);
    drafts.push(draft);
  }
  const graph = assemble(lifting, drafts.reverse());
  const nodes = graph.layers.map(({ start }, index) =>
    (seeded[index][0]?.places ?? UNPLACED).map((place) => start + place),
  );
  return { ...graph, seeds: nodes };
}

function draftLayer(lifting: Lifting, variable: Variable, requests: readonly Request[]): Draft {
  const wanted: Tuples = {
    count: requests.reduce((sum, { cells }) => sum + cells.count, 0),
    columns: variable.domains.map((_, a) =>
      join(
        requests.map(({ cells }) => cells.columns[a]),
        Int32Array,
      ),
    ),
  };
  const sizes = cellsOf(lifting.cells, variable.domains).map(({ count }) => count);
  const { ids, firstRows } = distinctTuples(wanted, sizes);
  let offset = 0;
  for (const request of requests) {
    request.places = ids.subarray(offset, offset + request.cells.count);
    offset += request.cells.count;
  }
  const cells = new TupleSet(firstRows.length === wanted.count ? wanted : pickTuples(wanted, firstRows));
  const known = lifting.blocks[variable.index];
  const blocks = known.cells.findAll(cells);
  const states = new Uint8Array(cells.count).fill(variable.kind === "input" ? INPUT : FIXED);
  for (let node = 0; variable.kind === "random" && node < cells.count; node++) {
    states[node] = blocks[node] < 0 ? HIDDEN : known.firstRows[blocks[node]] < known.terms.imposed ? IMPOSED : OBSERVED;
  }
  if (cells.count === 0) return { cells, blocks, states, bundles: [] };
  // An imposed node keeps its parents only to give the mean from before, on which other variables are centred.
  const isCut = known.terms.imposed > 0 && !isCentredOn(lifting.network, variable);
  const children = indicesWhere(cells.count, (node) => !isCut || states[node] !== IMPOSED);
  const linked = isCut ? pickTuples(cells, children) : cells;
  return {
    cells,
    blocks,
    states,
    bundles: variable.links.map((link) => bundleOf(lifting, variable, link, linked, children)),
  };
}

function isCentredOn({ variables, parameters }: Network, variable: Variable): boolean {
  const carriers = new Set([variable]);
  for (const child of variables) {
    for (const { weight } of child.links.filter((link) => carriers.has(link.parent))) {
      if (parameters.all[weight].role === "centred") return true;
      carriers.add(child);
    }
  }
  return false;
}

function bundleOf(lifting: Lifting, child: Variable, link: Link, cells: Tuples, nodes: Int32Array): Bundle {
  const { parent, times } = link;
  const given = child.domains.map((name, a) => [name, cells.columns[a]] as const);
  const edges = extend(lifting.cells, given, cells.count, parent.domains, `edges from ${parent.name} to ${child.name}`);
  const { origins } = edges;
  const tuplesOf = (domains: readonly string[]): Tuples => ({
    count: origins.length,
    columns: columnsFor(edges, domains),
  });
  const sizesOf = (domains: readonly string[]): Float64Array =>
    productPerTuple(
      tuplesOf(domains),
      cellsOf(lifting.cells, domains).map(({ sizes }) => sizes),
    );
  const summed = parent.domains.filter((name) => !child.domains.includes(name));
  const factors = sizesOf([...summed, ...child.domains.filter((name) => !parent.domains.includes(name))]);
  for (let edge = 0; edge < factors.length; edge++) factors[edge] = Math.sqrt(factors[edge]);
  if (link.pooling === "average") {
    const groundParents = new Float64Array(cells.count);
    for (const [edge, size] of sizesOf(summed).entries()) groundParents[origins[edge]] += size;
    if (groundParents.includes(0)) {
      throw new EvidenceError(
        `a term of ${child.key} is the average of no ${parent.key}, as it has no members to average over`,
      );
    }
    for (let edge = 0; edge < factors.length; edge++) factors[edge] /= groundParents[origins[edge]];
  }
  if (times) {
    const { cells: known, terms, firstRows } = lifting.blocks[times.index];
    const blocks = known.findAll(tuplesOf(times.domains));
    for (let edge = 0; edge < factors.length; edge++) {
      factors[edge] *= blocks[edge] < 0 ? Number.NaN : terms.values[firstRows[blocks[edge]]];
    }
  }
  return { link, cells: tuplesOf(parent.domains), places: UNPLACED, children: pick(nodes, origins), factors };
}

function assemble(lifting: Lifting, drafts: readonly Draft[]): Omit<BlockGraph, "seeds"> {
  let count = 0;
  const layers = drafts.map(({ cells }, index): Layer => {
    count += cells.count;
    return { variable: lifting.network.variables[index], start: count - cells.count, cells };
  });
  const edges = drafts.flatMap(({ bundles }) => bundles).reduce((sum, { factors }) => sum + factors.length, 0);
  checkEntries(edges, "edges between blocks of terms");
  const graph = {
    count,
    layers,
    states: new Uint8Array(count),
    variables: new Int32Array(count),
    blocks: new Int32Array(count),
    constants: new Int32Array(count),
    scales: new Float64Array(count),
    gaps: new Int32Array(count).fill(-1),
    edgeStarts: new Int32Array(count + 1),
    parents: new Int32Array(edges),
    weights: new Int32Array(edges),
    factors: new Float64Array(edges),
  };
  for (const [index, layer] of layers.entries()) {
    writeNodes(lifting, graph, layer, drafts[index]);
    writeEdges(graph, layer, drafts[index].bundles);
  }
  return graph;
}

function writeNodes(lifting: Lifting, graph: Omit<BlockGraph, "seeds">, layer: Layer, { blocks, states }: Draft): void {
  const { variable, start, cells } = layer;
  const { terms, firstRows } = lifting.blocks[variable.index];
  const sizes = productPerTuple(
    cells,
    cellsOf(lifting.cells, variable.domains).map((domain) => domain.sizes),
  );
  graph.states.set(states, start);
  graph.blocks.set(blocks, start);
  graph.variables.fill(variable.index, start, start + cells.count);
  graph.constants.fill(variable.constants?.rest ?? variable.constant, start, start + cells.count);
  const needsValue = variable.kind !== "random" && variable.constants?.rest === undefined;
  for (let place = 0; place < cells.count; place++) {
    graph.scales[start + place] = Math.sqrt(sizes[place]);
    if (blocks[place] < 0 && needsValue) graph.gaps[start + place] = variable.index;
    if (blocks[place] >= 0 && variable.constants)
      graph.constants[start + place] = terms.values[firstRows[blocks[place]]];
  }
}

function writeEdges(graph: Omit<BlockGraph, "seeds">, { start, cells }: Layer, bundles: readonly Bundle[]): void {
  const { edgeStarts, gaps } = graph;
  for (const { children } of bundles) for (let i = 0; i < children.length; i++) edgeStarts[start + children[i] + 1]++;
  for (let node = start; node < start + cells.count; node++) edgeStarts[node + 1] += edgeStarts[node];
  const next = edgeStarts.slice(start, start + cells.count);
  for (const { link, children, places, factors } of bundles) {
    const firstParent = graph.layers[link.parent.index].start;
    for (let i = 0; i < children.length; i++) {
      const edge = next[children[i]]++;
      const parent = firstParent + places[i];
      graph.parents[edge] = parent;
      graph.weights[edge] = link.weight;
      graph.factors[edge] = factors[i];
      if (gaps[parent] >= 0) gaps[start + children[i]] = gaps[parent];
      if (link.times && Number.isNaN(factors[i])) gaps[start + children[i]] = link.times.index;
    }
  }
}
