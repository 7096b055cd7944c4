import { ascending, Buckets, pick, type Random } from "@liftpgm/core";
import { distinctTuples, placeIn, type Tuples } from "../columns";
import { Copies, copiesOf } from "../lifting/copies";
import { type Stratum, sizesOf } from "../lifting/strata";
import { Equations } from "../system/equations";
import { Buffers } from "../system/likelihood";
import { addRow, type LoadingMatrix, Loadings, rowTimes, selectColumns } from "../system/loadings";
import { squaredLength } from "../system/spread";
import { dot } from "../system/vectors";
import type { Solution, SolvedStratum } from "./solution";

/** The queried terms that have a part in one stratum. */
export interface StratumTerms {
  /** Their places in the query. */
  readonly terms: Int32Array;
  /** The stratum's queried nodes, and each term's place among them. */
  readonly nodes: Int32Array;
  readonly places: Int32Array;
  /** Each term's members in the stratum's domains. */
  readonly members: Tuples;
}

/**
 * One stratum of a query's graph. The noise of its hidden nodes is either shared with the same stratum of the evidence,
 * or its own, and then independent of all evidence.
 */
export class Reach {
  private readonly evidence?: SolvedStratum;
  private readonly shared: LoadingMatrix;
  private readonly own: LoadingMatrix;
  private readonly width: number;
  /** By queried node: from its value to its part of a term. */
  readonly units: Float64Array;

  /** @param evidenceNodes By node of the query's block graph, the same one in that of the evidence, or -1. */
  constructor(
    private readonly solution: Solution,
    readonly stratum: Stratum,
    readonly queried: StratumTerms,
    evidenceNodes: Int32Array,
  ) {
    const evidence = solution.strata.get(stratum.key);
    const loadings = new Loadings(stratum.graph, solution.structure.lifting.network);
    const columns = loadings.sources.map((source) => {
      const node = evidenceNodes[stratum.nodes[source]];
      return evidence && node >= 0
        ? placeIn(evidence.system.loadings.sources, placeIn(evidence.stratum.nodes, node))
        : -1;
    });
    const matrix = loadings.at(solution.values);
    const contrasted = Math.sqrt(sizesOf(stratum).reduce((a, b) => a * b, 1));
    this.evidence = evidence;
    this.width = loadings.width;
    this.shared = selectColumns(matrix, columns);
    this.own = selectColumns(
      matrix,
      ascending(loadings.width).map((column) => (columns[column] < 0 ? column : -1)),
    );
    this.units = pick(stratum.graph.scales, queried.nodes).map((scale) => contrasted / scale);
  }

  /** Operations for one draw, or for one node's covariances. */
  get cost(): number {
    return (this.evidence?.spread.cost ?? 0) + this.width + 2 * (this.shared.entries.length + this.own.entries.length);
  }

  /** Adds the stratum's part to each term's mean. Every copy that a term needs is solved once. */
  addMeans(means: Float64Array): void {
    const { solution, stratum, evidence, shared, units } = this;
    const { terms, nodes, places, members } = this.queried;
    const equations = new Equations(stratum.graph, solution.structure.lifting.network.parameters);
    const { data, residuals } = new Buffers({ equations });
    const copies = new Copies(solution.projections, stratum, equations.given);
    const copyOf = copiesOf(stratum, members);
    const { ids, firstRows } = distinctTuples({ count: terms.length, columns: [copyOf] }, [copies.count]);
    const { starts, items } = new Buckets(ids, firstRows.length);
    const informed = shared.entries.length > 0 ? evidence : undefined;
    for (let group = 0; group < firstRows.length; group++) {
      const copy = copyOf[firstRows[group]];
      copies.read(copy, data);
      equations.propagate(solution.values, data, residuals);
      const noise = informed?.noiseIn(copy);
      for (let i = starts[group]; i < starts[group + 1]; i++) {
        const place = places[items[i]];
        const node = nodes[place];
        const deviation = equations.deviations[node] + (noise ? rowTimes(shared, node, noise) : 0);
        means[terms[items[i]]] += units[place] * (equations.means[node] + deviation);
      }
    }
  }

  addVariances(variances: Float64Array): void {
    const { terms, nodes, places } = this.queried;
    const share = sizesOf(this.stratum).reduce((product, size) => (product * (size - 1)) / size, 1);
    const ofNodes = this.evidence?.spread.variances(this.shared, nodes) ?? new Float64Array(nodes.length);
    for (let place = 0; place < nodes.length; place++) {
      ofNodes[place] = share * this.units[place] ** 2 * (ofNodes[place] + squaredLength(this.own, nodes[place]));
    }
    for (let i = 0; i < terms.length; i++) variances[terms[i]] += ofNodes[places[i]];
  }

  /** Adds Π ([same member] − 1/n) × the covariance of their nodes, for each pair of terms. */
  addCovariances(covariances: readonly Float64Array[]): void {
    const { terms, nodes, places, members } = this.queried;
    const sizes = sizesOf(this.stratum);
    const termsAt = new Buckets(places, nodes.length);
    for (let place = 0; place < nodes.length; place++) {
      const ofNodes = this.nodeCovariances(place);
      for (const i of termsAt.of(place)) {
        for (let j = 0; j <= i; j++) {
          let covariance = ofNodes[places[j]];
          for (let a = 0; a < sizes.length; a++)
            covariance *= Number(members.columns[a][i] === members.columns[a][j]) - 1 / sizes[a];
          covariances[terms[i]][terms[j]] += covariance;
          if (j < i) covariances[terms[j]][terms[i]] += covariance;
        }
      }
    }
  }

  private nodeCovariances(place: number): Float64Array {
    const { evidence, units } = this;
    const { nodes } = this.queried;
    const own = new Float64Array(this.width);
    addRow(this.own, nodes[place], 1, own);
    const remainder = evidence?.spread.remainder(this.shared, nodes[place]) ?? new Float64Array(0);
    const variance = dot(remainder, remainder) + dot(own, own);
    const covariances = this.applied(evidence?.conditioning.toNoise(remainder) ?? remainder, own);
    covariances[place] = variance * units[place];
    return covariances.map((covariance) => covariance * units[place]);
  }

  /** A draw of each queried node's distance from its posterior mean, in the terms' units. */
  draw(random: Random): Float64Array {
    const own = new Float64Array(this.own.entries.length > 0 ? this.width : 0).map(random.normal);
    const informed = this.shared.entries.length > 0 ? this.evidence : undefined;
    return this.applied(informed?.spread.draw(random) ?? own, own);
  }

  private applied(shared: Float64Array, own: Float64Array): Float64Array {
    const { nodes } = this.queried;
    return this.units.map(
      (unit, place) => unit * (rowTimes(this.shared, nodes[place], shared) + rowTimes(this.own, nodes[place], own)),
    );
  }
}
