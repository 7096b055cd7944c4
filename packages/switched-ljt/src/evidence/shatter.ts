import { ANY, type Observations } from "@liftpgm/core";
import {
  atomOf,
  type Cell,
  constantFactor,
  type Parfactor,
  release,
  sameAtom,
  timesGroundings,
} from "../lifted/parfactor";
import { forEachPlacement, type Placement } from "../lifted/split";
import type { Factor, FactorAtom, Variable } from "../model/structure";
import { productOf } from "../tables/indexing";
import { add, times, type Wide, ZERO } from "../tables/wide";
import { absorb, freeLike, type Slice } from "./absorb";
import type { Layout, Partition } from "./partitions";
import { type Piece, partitionsOf, pieceOf, type Setting } from "./piece";

const MANY_CELLS = 100;

const membersOf = ({ args }: FactorAtom, { cells }: Placement): number[] => args.map((logvar) => cells[logvar].member);

/** Copies a factor for the cells that its constraints, its gate and the facts on its variables make. */
class Shatterer {
  private readonly parfactors: Parfactor[] = [];
  private readonly slices = new Map<string, Slice>();
  /** Tells apart the members for which the factor counts from those for which it doesn't. */
  private readonly scope: Layout;
  private readonly layout: Layout;
  private readonly lists: readonly Set<number>[];

  constructor(
    private readonly setting: Setting,
    private readonly factor: Factor,
  ) {
    const { partitioner, facts } = setting;
    const { domains, memberships, gate, child, atoms } = factor;
    const isCut = child && facts.population.interventions.has(child.variable.name);
    this.scope = partitioner.layout([
      ...partitioner.byConstraints(factor),
      ...[...gate, ...(isCut ? [child] : [])].flatMap(({ variable }) => partitionsOf(setting, variable)),
    ]);
    this.layout = partitioner.layout([
      ...this.scope,
      ...atoms.flatMap(({ variable }) => partitionsOf(setting, variable)),
    ]);
    this.lists = memberships.map(
      ({ logvar, members }) => new Set(members.map((name) => facts.population.domain(domains[logvar]).find(name))),
    );
  }

  shatter(): Piece {
    const { budget } = this.setting;
    if (!this.factor.atoms.some(({ variable }) => this.copyForExceptions(variable))) {
      const options = this.optionsIn(this.layout);
      const isDense = options.filter(({ length }) => length > MANY_CELLS).length > 1;
      const pairs = productOf(options.map(({ length }) => length));
      let ties = 0;
      this.forEachCopy(options, (placement) => {
        // So dense a ground model is hopeless, and waiting for the plan to show that would make the refusal slow.
        if (this.copy(placement).atoms.length > 1 && isDense && ++ties > budget.maxGroundings) {
          budget.check(
            "tying all the members that evidence sets apart",
            pairs,
            "factors",
            budget.maxGroundings,
            this.factor.index,
          );
        }
      });
    }
    return pieceOf(this.parfactors, this.layout);
  }

  private optionsIn(layout: Layout): (readonly Cell[])[] {
    return this.factor.domains.map((name) => (layout.get(name) as Partition).cells);
  }

  private forEachCopy(options: readonly (readonly Cell[])[], visit: (placement: Placement) => void): void {
    const copies = this.parfactors.length + productOf(options.map(({ length }) => length));
    this.setting.budget.checkCopies(copies, this.factor.index);
    forEachPlacement(options, true, (placement) => {
      if (this.counts(placement)) visit(placement);
    });
  }

  private counts(placement: Placement): boolean {
    const { equalities, memberships, gate, child } = this.factor;
    const { facts } = this.setting;
    const { cells, args } = placement;
    return (
      equalities.every(
        ({ left, right, holds }) => (cells[left] === cells[right] && args[left] === args[right]) === holds,
      ) &&
      memberships.every(({ logvar, holds }, m) => this.lists[m].has(cells[logvar].member) === holds) &&
      gate.every((condition) => condition.opens[facts.valueOf(condition.variable, membersOf(condition, placement))]) &&
      !(child && facts.isImposed(child.variable, membersOf(child, placement)))
    );
  }

  private copy(placement: Placement): Parfactor {
    const { factor } = this;
    const atoms = factor.atoms.map(({ variable, args }) =>
      atomOf(
        variable,
        args.map((logvar) => placement.cells[logvar]),
        args.map((logvar) => placement.args[logvar]),
      ),
    );
    const pattern = factor.atoms.map((atom, a) => {
      const value = this.setting.facts.valueOf(atom.variable, membersOf(atom, placement));
      return Number.isNaN(value) ? freeLike(atoms.findIndex((other) => sameAtom(other, atoms[a]))) : value;
    });
    const { table, atoms: left } = this.slices.getOrInsertComputed(pattern.join(), () => absorb(factor, pattern));
    const copy = release({ logvars: [...placement.logvars], atoms: left.map((a) => atoms[a]), table, power: 1 });
    this.parfactors.push(copy);
    return copy;
  }

  /**
   * Where a relation has one value but for a few exceptions, and that value makes the factor a constant, only the
   * exceptions need copies, not all pairs of members. Returns whether it is so.
   */
  private copyForExceptions(variable: Variable): boolean {
    const { factor } = this;
    const atoms = factor.atoms.filter((atom) => atom.variable === variable);
    const holdsAll = ({ args }: FactorAtom): boolean =>
      new Set(args).size === args.length && args.length === factor.domains.length;
    if (variable.domains.length < 2 || !atoms.every(holdsAll)) return false;
    const sources = this.setting.facts.sourcesOf(variable);
    const usual = sources.length === 1 && sources[0].defaults.length === 1 ? sources[0].defaults[0] : undefined;
    if (!usual?.members.every((member) => member === ANY)) return false;
    const slice = absorb(
      factor,
      factor.atoms.map((atom, a) => (atom.variable === variable ? usual.value : freeLike(a))),
    );
    if (slice.atoms.length > 0 || slice.table.logs[0] !== 0) return false;
    const weightOf = ({ logvars }: Placement): Wide => timesGroundings(slice.table.offset, logvars);
    let weight = ZERO;
    this.forEachCopy(this.optionsIn(this.scope), (placement) => {
      weight = add(weight, weightOf(placement));
    });
    for (const cells of this.exceptionsOf(atoms, sources[0], usual.value)) {
      this.forEachCopy(
        cells.map((cell) => [cell]),
        (placement) => {
          weight = add(weight, times(weightOf(placement), -1));
          this.copy(placement);
        },
      );
    }
    this.parfactors.push(constantFactor(weight));
    return true;
  }

  /** The cells of the logical variables, for each copy in which one of the atoms hasn't the usual value. */
  private exceptionsOf(
    atoms: readonly FactorAtom[],
    { members, values }: Observations,
    usual: number,
  ): Iterable<Cell[]> {
    const partitions = this.factor.domains.map((name) => this.layout.get(name) as Partition);
    const found = new Map<string, Cell[]>();
    for (const { args } of atoms) {
      values.forEach((value, row) => {
        if (value === usual) return;
        const cells = partitions.map((partition, logvar) => partition.cellOf(members[args.indexOf(logvar)][row]));
        found.set(cells.map(({ id }) => id).join(), cells);
        this.setting.budget.checkCopies(found.size, this.factor.index);
      });
    }
    return found.values();
  }
}

/** An open factor with its evidence absorbed. It is made again only when the facts on its own atoms change. */
export function shatter(setting: Setting, factor: Factor): Piece {
  const sources: object[] = [factor];
  for (const { variable } of factor.atoms) sources.push(...setting.facts.sourcesOf(variable));
  for (const { variable, args } of factor.gate) if (args.length > 0) sources.push(...setting.facts.sourcesOf(variable));
  return setting.memo.get(setting.tag, sources, () => new Shatterer(setting, factor).shatter());
}
