import { formatCount } from "@liftpgm/core";
import type { Member } from "./domains";
import { type Formula, type Leaf, leavesOf, truthTable } from "./formula";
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

/** Adds the formula as one factor, or as one for each way that its comparisons can turn out. */
function addFormula(source: Source, model: RelationalModel, { weight, formula, at }: FormulaLine): void {
  const leaves = leavesOf(formula);
  const firstByKey = new Map<string, Leaf>();
  const firsts = leaves.map((leaf) => {
    const key = keyOf(leaf);
    if (!firstByKey.has(key)) firstByKey.set(key, leaf);
    return firstByKey.get(key) ?? leaf;
  });
  const distinct = [...firstByKey.values()];
  const comparisons = distinct.filter((leaf) => leaf.type === "equal");
  const atoms = distinct.filter((leaf) => leaf.type === "atom");
  if (atoms.length === 0) throw source.error("a formula needs at least one atom", at);
  if (leaves.length > MAX_LITERALS || comparisons.length > MAX_COMPARISONS) {
    throw source.error(`a formula can have at most ${MAX_LITERALS} literals and ${MAX_COMPARISONS} comparisons`, at);
  }
  const magnitude = Math.abs(weight ?? 0);
  if (magnitude > MAX_WEIGHT) {
    throw source.error(`a weight must be within ±${formatCount(MAX_WEIGHT)}; a hard formula ends in a period`, at);
  }
  const copies = Math.max(1, Math.ceil(magnitude / MAX_EXPONENT));
  source.reserve("table entries", copies * 2 ** distinct.length, at);
  source.reserve("factors", copies * 2 ** comparisons.length - 1, at);

  const [whereFalse, whereTrue] = weight === undefined ? [0, 1] : [1, Math.exp(weight / copies)];
  const axes: Leaf[] = [...comparisons, ...atoms];
  const truth = truthTable(formula, axes.length, (leaf) => axes.indexOf(firsts[leaves.indexOf(leaf)]));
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
      source.reserve("factors", 1, statement.at);
      formulas.push(statement);
    } else if (statement.formula.type === "atom" && !model.declares(statement.formula.name)) {
      model.declare(statement.formula);
    } else {
      const reason = "this line declares nothing new; a formula needs a weight before it or a period after it";
      throw source.error(reason, statement.at);
    }
  }
  for (const formula of formulas) addFormula(source, model, formula);
  return { model: model.toModel() };
}
