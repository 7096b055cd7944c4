import {
  defineDomains,
  distinctLabels,
  formatCount,
  type Label,
  ModelError,
  type Path,
  parseSignature,
} from "@liftpgm/core";
import { productOf, stridesOf } from "../tables/indexing";
import { givenTable, logsOf } from "../tables/table";
import { ZERO } from "../tables/wide";
import { ClauseReader, type Names } from "./clauses";
import type { FactorDeclaration, ParfactorModel } from "./schema";
import type { Factor, FactorAtom, Structure, Variable } from "./structure";

const SUM_TOLERANCE = 1e-6;

const missesOne = (sum: number): boolean => Math.abs(sum - 1) > SUM_TOLERANCE * (1 + 1e-9);

function checkedPrior(prior: readonly number[], { name, domains, size }: Variable, path: Path): number[] {
  const sum = prior.reduce((a, b) => a + b, 0);
  const refusal = (reason: string): Error => new ModelError(`the prior of ${name} ${reason}`, { path });
  if (domains.length > 0) throw refusal("can't be used: only a selector without arguments may be left unset");
  if (prior.length !== size) throw refusal(`has ${prior.length} entries for ${size} values`);
  if (missesOne(sum)) throw refusal(`sums to ${Number(sum.toPrecision(10))}, not 1`);
  return prior.map((p) => p / sum);
}

/** Rescales each of the child's distributions in `weights` to sum to 1, once it is seen to do so nearly. */
function normaliseChild(weights: Float64Array, atoms: readonly FactorAtom[], axis: number, path: Path): void {
  const strides = stridesOf(atoms.map(({ variable }) => variable.size));
  const valueAt = (entry: number, a: number): number => Math.floor(entry / strides[a]) % atoms[a].variable.size;
  const { name, size } = atoms[axis].variable;
  for (let first = 0; first < weights.length; first++) {
    if (valueAt(first, axis) > 0) continue;
    let sum = 0;
    for (let value = 0; value < size; value++) sum += weights[first + value * strides[axis]];
    if (missesOne(sum)) {
      const parents = atoms.map(({ variable }, a) => `${variable.name} = ${variable.values[valueAt(first, a)]}`);
      const given = atoms.length > 1 ? ` given ${parents.toSpliced(axis, 1).join(", ")}` : "";
      throw new ModelError(`the probabilities of ${name}${given} sum to ${Number(sum.toPrecision(10))}, not 1`, {
        path: [...path, first],
      });
    }
    for (let value = 0; value < size; value++) weights[first + value * strides[axis]] /= sum;
  }
}

function compileFactor(names: Names, declaration: FactorDeclaration, index: number): Factor {
  const at = (key: string): Path => ["factors", index, key];
  const text = String(declaration.over);
  const reader = new ClauseReader(names);
  const atoms = reader.over(text, at("over"));
  const sizes = atoms.map(({ variable }) => variable.size);
  if (declaration.table.length !== productOf(sizes)) {
    const wanted = `${formatCount(productOf(sizes))} entries (${sizes.join(" × ")})`;
    throw new ModelError(`${text} needs ${wanted}, but the table has ${declaration.table.length}`, {
      path: at("table"),
    });
  }
  const weights = new Float64Array(declaration.table);
  const child = declaration.child === undefined ? undefined : reader.atom(String(declaration.child), at("child"));
  const isChild = ({ variable, args }: FactorAtom): boolean =>
    variable === child?.variable && args.join() === child.args.join();
  if (child && atoms.filter(isChild).length !== 1) {
    throw new ModelError(`${declaration.child} must stand once in "over" (${text})`, { path: at("child") });
  }
  const childAxis = atoms.findIndex(isChild);
  if (declaration.rounded && !child)
    throw new ModelError('only a table with a "child" can be rounded', { path: at("rounded") });
  const sumsToOne = child && !declaration.rounded;
  if (sumsToOne) normaliseChild(weights, atoms, childAxis, at("table"));
  const table = givenTable(logsOf(weights), ZERO, index);
  if (sumsToOne) table.childAxis = childAxis;
  return {
    index,
    text,
    domains: reader.domains,
    atoms,
    child: atoms[childAxis],
    ...reader.where(declaration.where, at("where")),
    gate: reader.when(declaration.when, at("when")),
    table,
  };
}

/** Checks what the schema can't, and resolves every name. */
export function compileStructure(model: ParfactorModel): Structure {
  const domains = defineDomains(model.domains);
  const signatures = new Map<string, Variable>();
  const declare = (key: string, labels: Label[], index: number, isSelector: boolean, prior?: number[]): Variable => {
    const path = [isSelector ? "selectors" : "variables", key];
    const { name, domains: own } = parseSignature(key, path, domains, signatures);
    const values = distinctLabels(labels, isSelector ? [...path, "values"] : path);
    const bare: Variable = { name, domains: own, key: String(index), size: values.length, values, index, isSelector };
    const variable = prior ? { ...bare, prior: checkedPrior(prior, bare, [...path, "prior"]) } : bare;
    signatures.set(name, variable);
    return variable;
  };
  const variables = Object.entries(model.variables).map(([key, values], i) => declare(key, values, i, false));
  const selectors = Object.entries(model.selectors ?? {}).map(([key, { values, prior }], i) =>
    declare(key, values, i, true, prior),
  );
  const factors = model.factors.map((factor, index) => compileFactor({ domains, signatures }, factor, index));
  const mentions = factors.flatMap((factor) =>
    factor.memberships.flatMap(({ logvar, members }) =>
      members.map((member) => ({ domain: factor.domains[logvar], member, path: ["factors", factor.index, "where"] })),
    ),
  );
  return { domains, signatures, mentions, variables, selectors, factors };
}
