import type { Piece, Setting } from "../evidence/piece";
import { shatter } from "../evidence/shatter";
import type { Variable } from "../model/structure";
import { evaluate, pendingSteps } from "../tables/evaluate";
import type { JunctionTree } from "./junction-tree";
import { messageOf } from "./message";

/** Algorithm 2 of the paper: Shafer–Shenoy messages for one configuration, each made when it is first needed. */
export class Messages {
  /** How many were worked out here, and how many were found from other configurations or other evidence. */
  computed = 0;
  reused = 0;
  /** The open factors of each cluster. */
  readonly own: readonly (readonly Piece[])[];
  /** The clusters whose own pieces have each variable. */
  private readonly holders = new Map<Variable, number[]>();
  private readonly sent = new Map<number, readonly Piece[]>();

  constructor(
    private readonly setting: Setting,
    private readonly tree: JunctionTree,
  ) {
    this.own = tree.clusters.map(({ factors }, cluster) => {
      const pieces = factors.filter((factor) => setting.facts.isOpen(factor)).map((factor) => shatter(setting, factor));
      for (const { variables } of pieces)
        for (const variable of variables) this.holders.getOrInsertComputed(variable, () => []).push(cluster);
      return pieces;
    });
  }

  /** The cluster that answers for a variable. One that no open factor has is uniform, which any cluster can say. */
  homeOf(variable: Variable): number {
    return this.holders.get(variable)?.[0] ?? 0;
  }

  /** All that one cluster knows, with no term of any of the variables summed out. */
  about(variables: readonly Variable[]): readonly Piece[] {
    const [first, ...others] = [...new Set(variables)].filter((variable) => this.holders.has(variable));
    return this.inbox(this.homeOf(first), new Set(others));
  }

  /** Works out every message, with its tables. */
  passAll(): void {
    const pieces = this.own.flatMap((_, cluster) => this.inbox(cluster));
    evaluate(pendingSteps(pieces.flatMap(({ parfactors }) => parfactors.map(({ table }) => table))));
  }

  /** A cluster's own pieces and the messages to it, which keep the `wanted` variables. */
  inbox(cluster: number, wanted: ReadonlySet<Variable> = new Set()): readonly Piece[] {
    const { neighbours } = this.tree;
    const sent = wanted.size > 0 ? new Map<number, readonly Piece[]>() : this.sent;
    const edge = (from: number, to: number): number => from * neighbours.length + to;
    const missing: [from: number, to: number][] = [[cluster, -1]];
    for (const [from, to] of missing) {
      for (const next of neighbours[from]) if (next !== to && !sent.has(edge(next, from))) missing.push([next, from]);
    }
    const gather = (from: number, to: number): Piece[] => {
      const pieces = [...this.own[from]];
      for (const next of neighbours[from]) if (next !== to) pieces.push(...(sent.get(edge(next, from)) ?? []));
      return pieces;
    };
    for (const [from, to] of missing.slice(1).reverse())
      sent.set(edge(from, to), this.send(gather(from, to), from, to, wanted));
    return gather(cluster, -1);
  }

  /** A message is one piece, or none where everything on its side is closed. */
  private send(pieces: readonly Piece[], from: number, to: number, wanted: ReadonlySet<Variable>): readonly Piece[] {
    const goners = new Set<Variable>();
    for (const { variables } of pieces) {
      for (const variable of variables) {
        const isNeeded = this.holders.get(variable)?.some((cluster) => this.tree.isBeyond(from, to, cluster));
        if (!isNeeded && !wanted.has(variable)) goners.add(variable);
      }
    }
    if (goners.size === 0 && pieces.length <= 1) return pieces;
    const before = this.computed;
    const message = this.setting.memo.get(`without ${[...goners].map(({ key }) => key)}`, pieces, () => {
      this.computed++;
      return messageOf(this.setting, pieces, goners);
    });
    if (this.computed === before) this.reused++;
    return [message];
  }
}
