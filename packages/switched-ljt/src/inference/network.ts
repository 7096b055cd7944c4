import { costOf } from "../budget";
import type { Piece } from "../evidence/piece";
import { shatter } from "../evidence/shatter";
import { eliminateInOrder, type GroundFactor, groundFactor } from "../ground/buckets";
import { eliminationOrder, type Goal } from "../ground/order";
import { once } from "../memo";
import { type Factor, scopeOf, type Variable } from "../model/structure";
import { pendingSteps } from "../tables/evaluate";
import { expectedCounts, normalised } from "../tables/passes";
import { constantTable, probe, type Table } from "../tables/table";
import { Configuration } from "./configuration";
import type { Question } from "./questions";
import type { GroundTerm } from "./terms";

/** Above this many operations per variable, an order that suits the evidence is worth its search. */
const COST_OF_ORDERING = 2000;
const CHEAP_SWEEP = 2 ** 22;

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

/** The factors less each conditional table whose child nothing else needs, since that sums to 1. */
function withoutBarren(factors: readonly Factor[], isNeeded: (variable: Variable) => boolean): Factor[] {
  const users = new Map<Variable, Set<Factor>>();
  for (const factor of factors)
    for (const { variable } of factor.atoms) users.getOrInsertComputed(variable, () => new Set()).add(factor);
  const kept = new Set(factors);
  const waiting = [...users.keys()];
  for (const variable of waiting) {
    const own = users.get(variable) as Set<Factor>;
    const [factor] = own;
    if (own.size !== 1 || factor.atoms[factor.table.childAxis]?.variable !== variable || isNeeded(variable)) continue;
    kept.delete(factor);
    for (const atom of factor.atoms) {
      users.get(atom.variable)?.delete(factor);
      waiting.push(atom.variable);
    }
  }
  return [...kept];
}

/** One elimination, which gives the marginal of each variable that has a probe in it. */
interface Sweep {
  readonly root: Table;
  readonly steps: readonly Table[];
  /** Infinity if it is past a limit. */
  readonly cost: number;
  readonly probes: readonly (Table | undefined)[];
  readonly counts: () => Map<Table, Float64Array>;
}

/**
 * A model without domains, for which one elimination and one sweep back give all marginals. Where that is costly,
 * each question first gets only the factors that it depends on, until those have cost as much as the whole would.
 */
export class NetworkConfiguration extends Configuration {
  private readonly values = this.structure.variables.map((variable) => this.facts.valueOf(variable));
  private readonly open = this.structure.factors.filter(
    (factor) => this.facts.isOpen(factor) && !(factor.child && this.facts.isImposed(factor.child.variable)),
  );
  private readonly goal: Goal = { maxTableSize: this.setting.budget.maxTableSize };
  private readonly whole = once(() => this.sweep(this.open, this.structure.variables, this.usualOrder()));
  private readonly sweeps: Sweep[] = [];
  private spent = 0;

  override marginal({ variable }: GroundTerm): Question<Float64Array> {
    const { root, probes, counts } = this.sweepFor(variable);
    return { root, read: () => normalised(counts().get(probes[variable.index] as Table) as Float64Array) };
  }

  protected override planWeighing(): Table {
    return this.sweepFor().root;
  }

  protected override piecesAbout(): readonly Piece[] {
    return this.open.map((factor) => shatter(this.setting, factor));
  }

  private sweepFor(asked?: Variable): Sweep {
    const known = this.sweeps.find(({ probes }) => !asked || probes[asked.index]);
    if (known) return known;
    let sweep = this.whole();
    if (sweep.cost > Math.max(CHEAP_SWEEP, this.spent)) {
      const factors = withoutBarren(this.open, (variable) => variable === asked || !this.isFree(variable));
      if (factors.length < this.open.length) {
        const variables = factors.flatMap(({ atoms }) => atoms.map(({ variable }) => variable));
        const part = this.sweep(factors, new Set(asked ? [asked, ...variables] : variables));
        if (part.cost < sweep.cost) sweep = part;
        if (sweep.cost < Infinity) this.spent += sweep.cost + COST_OF_ORDERING * this.open.length;
      }
    }
    this.setting.budget.checkSteps(sweep.steps);
    this.sweeps.push(sweep);
    return sweep;
  }

  private isFree({ index }: Variable): boolean {
    return Number.isNaN(this.values[index]);
  }

  /** An order for all factors and no evidence, which is good enough for most evidence. */
  private usualOrder(): readonly number[] {
    const { variables, factors } = this.structure;
    return this.setting.memo.get("order", [this.structure], () => {
      const scopes = [...factors.map(scopeOf), ...variables.map(({ index }) => [index])];
      return eliminationOrder(
        variables.map(({ size }) => size),
        scopes,
        this.goal,
        1,
      );
    });
  }

  private sweep(factors: readonly Factor[], probed: Iterable<Variable>, order?: readonly number[]): Sweep {
    const { variables } = this.structure;
    const sizes = variables.map(({ size }) => size);
    const ground = factors.map((factor) => sliced(factor, this.values));
    const probes: Table[] = [];
    for (const variable of probed) {
      if (!this.isFree(variable)) continue;
      probes[variable.index] = probe(variable.size);
      ground.push(groundFactor(sizes, [variable.index], probes[variable.index]));
    }
    // Weights are averages over the free variables. A factor that was left out stands for the sum over its child.
    const kept = factors === this.open ? undefined : new Set(factors);
    const pruned = this.open.filter((factor) => kept && !kept.has(factor));
    let logWorlds = pruned.reduce((sum, { child }) => sum + Math.log(child?.variable.size ?? 1), 0);
    probes.forEach(({ size }) => {
      logWorlds += Math.log(size);
    });
    ground.push(groundFactor(sizes, [], constantTable([-logWorlds, 0])));
    const planIn = (own: readonly number[]): Pick<Sweep, "root" | "steps" | "cost"> => {
      const root = eliminateInOrder(sizes, ground, own, this.goal);
      const steps = pendingSteps([root]);
      return { root, steps, cost: this.setting.budget.allows(steps) ? costOf(steps) : Infinity };
    };
    let plan = order && planIn(order);
    if (!plan || plan.cost > COST_OF_ORDERING * variables.length) {
      const other = planIn(
        eliminationOrder(
          sizes,
          ground.map(({ scope }) => scope),
          this.goal,
        ),
      );
      if (!plan || other.cost <= plan.cost) plan = other;
    }
    const { root, steps, cost } = plan;
    return { root, steps, cost, probes, counts: once(() => expectedCounts(root)) };
  }
}
