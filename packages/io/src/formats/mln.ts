import { formatCount } from "@liftpgm/core";
import type { Member } from "./domains";
import { type AtomLeaf, type Comparison, type Formula, type Leaf, leavesOf, truthTable } from "./formula";
import { parse } from "./grammars/mln.generated";
import { RelationalModel } from "./relational";
import type { ImportedModel, Source, Word } from "./source";
import { coordinatesOf } from "./tables";

interface FormulaLine {
  /** A bare line has neither a weight nor a period, as a predicate's declaration. */
  readonly type: "soft" | "hard" | "bare";
  readonly weight?: number;
  readonly formula: Formula;
  readonly at: number;
}

type Statement = FormulaLine | { readonly type: "domain"; readonly name: Word; readonly members: readonly Member[] };

const MAX_LITERALS = 1000;
const MAX_COMPARISONS = 6;
const MAX_WEIGHT = 100_000;
/** exp() of more than this overflows, so a larger weight is shared among copies of its factor. */
const MAX_EXPONENT = 700;

const isVariable = (argument: Word): boolean => !("quoted" in argument) && /^\p{Ll}/u.test(argument.text);

/** Equal for two leaves that say the same. No name holds a quote, and a quoted `"x"` is not the variable x. */
function keyOf(leaf: Leaf): string {
  const [name, args] = leaf.type === "atom" ? [leaf.name.text, leaf.args] : ["=", [leaf.left, leaf.right]];
  return args.reduce((key, argument) => `${key}"${isVariable(argument) ? "?" : "!"}${argument.text}`, name);
}

/** The first leaf of each key: the axes of the formula's truth table. */
function axesOf(leaves: readonly Leaf[]): { comparisons: Comparison[]; atoms: AtomLeaf[] } {
  const firsts = new Map<string, Leaf>();
  for (const leaf of leaves) firsts.getOrInsert(keyOf(leaf), leaf);
  const distinct = [...firsts.values()];
  return {
    comparisons: distinct.filter((leaf) => leaf.type === "equal"),
    atoms: distinct.filter((leaf) => leaf.type === "atom"),
  };
}

const copiesFor = (weight = 0): number => Math.max(1, Math.ceil(Math.abs(weight) / MAX_EXPONENT));

/** Holds the formula against the limits, without making a table. */
function checkFormula(source: Source, { weight = 0, formula, at }: FormulaLine): void {
  const leaves = leavesOf(formula);
  const { comparisons, atoms } = axesOf(leaves);
  if (atoms.length === 0) throw source.error("a formula needs at least one atom", at);
  if (leaves.length > MAX_LITERALS || comparisons.length > MAX_COMPARISONS) {
    throw source.error(`a formula can have at most ${MAX_LITERALS} literals and ${MAX_COMPARISONS} comparisons`, at);
  }
  if (Math.abs(weight) > MAX_WEIGHT) {
    throw source.error(`a weight must be within ±${formatCount(MAX_WEIGHT)}; a hard formula ends in a period`, at);
  }
  const factors = copiesFor(weight) * 2 ** comparisons.length;
  source.reserve("table entries", factors * 2 ** atoms.length, at);
  source.reserve("factors", factors, at);
}

/** Adds the formula as one factor, or as one for each way that its comparisons can turn out. */
function addFormula(model: RelationalModel, { weight, formula }: FormulaLine): void {
  const { comparisons, atoms } = axesOf(leavesOf(formula));
  const copies = copiesFor(weight);
  const [whereFalse, whereTrue] = weight === undefined ? [0, 1] : [1, Math.exp(weight / copies)];
  const keys = [...comparisons, ...atoms].map(keyOf);
  const truth = truthTable(formula, keys.length, (leaf) => keys.indexOf(keyOf(leaf)));
  const size = 2 ** atoms.length;
  const shape = comparisons.map(() => 2);
  for (let start = 0; start < truth.length; start += size) {
    const outcomes = coordinatesOf(start / size, shape);
    const constraints = comparisons.map(({ left, right }, i) => ({ left, right, equal: outcomes[i] === 1 }));
    const table = [...truth.slice(start, start + size)].map((bit) => (bit === "1" ? whereTrue : whereFalse));
    for (let copy = 0; copy < copies; copy++) model.addFactor({ atoms, constraints, isVariable }, [...table]);
  }
}

/** A Markov logic network in the syntax of Alchemy and Forclift. */
export function readMln(source: Source): ImportedModel {
  const model = new RelationalModel(source);
  const formulas: FormulaLine[] = [];
  for (const statement of source.parse<Statement[]>(parse)) {
    if (statement.type === "domain") model.domains.declare(statement.name, statement.members);
    else if (statement.type !== "bare") {
      checkFormula(source, statement);
      formulas.push(statement);
    } else if (statement.formula.type === "atom" && !model.declares(statement.formula.name)) {
      model.declare(statement.formula);
    } else {
      const reason = "this line declares nothing new; a formula needs a weight before it or a period after it";
      throw source.error(reason, statement.at);
    }
  }
  for (const formula of formulas) addFormula(model, formula);
  return { model: model.toModel() };
}
