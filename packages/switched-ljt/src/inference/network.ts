import { costOf } from "../budget";
import { eliminateInOrder, type GroundFactor, groundFactor } from "../ground/buckets";
import { eliminationOrder } from "../ground/order";
import { once } from "../memo";
import type { Factor } from "../model/structure";
import { pendingSteps } from "../tables/evaluate";
import { expectedCounts, normalised } from "../tables/passes";
import { constantTable, probe, type Table } from "../tables/table";
import { Configuration } from "./configuration";
import type { Question } from "./questions";
import type { GroundTerm } from "./terms";

/** Above this many operations per variable, an order that suits the evidence is worth its search. */
const COST_OF_ORDERING = 2000;

/** The factor with its observed variables sliced out, without a copy of its table. */
function sliced({ atoms, table }: Factor, values: readonly number[]): GroundFactor {
  const [scope, strides]: number[][] = [[], []];
  let start = 0;
  for (let a = atoms.length - 1, stride = 1; a >= 0; stride *= atoms[a--].variable.size) {
    const { index } = atoms[a].variable;
    if (Number.isNaN(values[index])) {
      scope.push(index);
      strides.push(stride);
    } else start += values[index] * stride;
  }
  return { table, strides, power: 1, start, scope };
}

/** A model without domains, for which one elimination and one sweep back give all marginals. */
export class NetworkConfiguration extends Configuration {
  private readonly probes: Table[] = [];
  private readonly counts = once(() => expectedCounts(this.weighing()));

  override marginal({ variable }: GroundTerm): Question<Float64Array> {
    const read = (): Float64Array => normalised(this.counts().get(this.probes[variable.index]) as Float64Array);
    return { root: this.weighing(), read };
  }

  protected override planWeighing(): Table {
    const { variables, factors } = this.structure;
    const { facts, budget, memo } = this.setting;
    const sizes = variables.map(({ size }) => size);
    const values = variables.map((variable) => facts.valueOf(variable));
    const open = factors.filter(
      (factor) => facts.isOpen(factor) && !(factor.child && facts.isImposed(factor.child.variable)),
    );
    const ground = open.map((factor) => sliced(factor, values));
    let logWorlds = 0;
    for (const { index, size } of variables) {
      if (!Number.isNaN(values[index])) continue;
      this.probes[index] = probe(size);
      ground.push(groundFactor(sizes, [index], this.probes[index]));
      logWorlds += Math.log(size);
    }
    ground.push(groundFactor(sizes, [], constantTable([-logWorlds, 0])));
    const planIn = (order: readonly number[]): Table[] => pendingSteps([eliminateInOrder(sizes, ground, order)]);
    const usualOrder = memo.get("order", [this.structure], () => {
      const scopes = [
        ...factors.map(({ atoms }) => atoms.map(({ variable }) => variable.index)),
        ...sizes.map((_, v) => [v]),
      ];
      return eliminationOrder(sizes, scopes, [], budget.maxTableSize);
    });
    let steps = planIn(usualOrder);
    if (costOf(steps) > COST_OF_ORDERING * variables.length) {
      const scopes = ground.map(({ scope }) => scope);
      const other = planIn(eliminationOrder(sizes, scopes, [], budget.maxTableSize));
      if (costOf(other) < costOf(steps)) steps = other;
    }
    budget.checkSteps(steps);
    return steps[steps.length - 1];
  }
}
