import { type Atom, type Block, multiply, type Parfactor, type Part, release, renamed, sameAtom } from "./parfactor";

/** A way to sum out a block for one representative. */
export interface Sum {
  readonly block: Block;
  /** Whether R(X,Y) and R(Y,X) go together. */
  readonly isPair: boolean;
  /** The parfactors that have the block, with their logical variables numbered as its own. */
  readonly parts: readonly Part[];
  readonly summed: readonly Atom[];
  readonly left: readonly Atom[];
  /** Entries of the product. */
  readonly size: number;
}

/** Whether the block is only the child of one conditional table, which then sums to 1 whatever its parents are. */
export function isBarren(block: Block, parfactors: ReadonlySet<Parfactor>): boolean {
  if (parfactors.size !== 1) return false;
  const [{ logvars, atoms, table, power }] = parfactors;
  const isOnlyChild = atoms.every((atom, axis) => (atom.block.key === block.key) === (axis === table.childAxis));
  return isOnlyChild && power === 1 && logvars.length === block.logvars.length;
}

/** A sum past this size is no option, and its further atoms need no look. */
const HOPELESS = 2 ** 40;

/** Undefined unless the block holds all logical variables of every parfactor that has it, and stands once or as a pair. */
export function planSum(block: Block, parfactors: ReadonlySet<Parfactor>): Sum | undefined {
  const arity = block.logvars.length;
  const summed: Atom[] = [{ block, logvars: block.logvars.map((_, i) => i) }];
  const parts: Part[] = [];
  const left: Atom[] = [];
  let size = block.variable.size;
  const include = (part: Part): void => {
    parts.push(part);
    for (const atom of part.atoms) {
      const axes = atom.block.key === block.key ? summed : left;
      if (axes.some((axis) => sameAtom(axis, atom))) continue;
      axes.push(atom);
      size *= atom.block.variable.size;
    }
  };
  for (const { logvars, atoms, table, power } of parfactors) {
    if (logvars.length !== arity || size > HOPELESS) return undefined;
    const own = atoms.find((atom) => atom.block.key === block.key) as Atom;
    include({ atoms: arity < 2 ? atoms : renamed(atoms, (logvar) => own.logvars.indexOf(logvar)), table, power });
  }
  const isPair = summed.length > 1;
  if (isPair && arity !== 2) return undefined;
  if (isPair) for (const part of [...parts]) include({ ...part, atoms: renamed(part.atoms, (logvar) => 1 - logvar) });
  return { block, isPair, parts, summed, left, size };
}

export function summedOut({ block, isPair, parts, summed, left }: Sum): Parfactor {
  const table = multiply(parts, [...left, ...summed], summed.length);
  // A pair's table stands for both orders of its members, and there is a grounding for each.
  return release({ logvars: block.logvars, atoms: left, table, power: isPair ? 0.5 : 1 });
}
