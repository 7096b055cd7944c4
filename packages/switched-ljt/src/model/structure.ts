import type { Signature, Vocabulary } from "@liftpgm/core";
import type { Table } from "../tables/table";

/** What elimination needs to know of a variable. */
export interface Range {
  readonly key: string;
  /** How many values it has. */
  readonly size: number;
}

/** A model's variable or selector. */
export interface Variable extends Signature, Range {
  readonly values: readonly string[];
  /** Its place among the variables, or among the selectors. */
  readonly index: number;
  readonly isSelector: boolean;
  /** Sums to 1. */
  readonly prior?: readonly number[];
}

/** A variable applied to some of a factor's logical variables, which are numbered from 0. */
export interface FactorAtom {
  readonly variable: Variable;
  readonly args: readonly number[];
}

/** `X = Y` or `X != Y`. */
export interface Equality {
  readonly left: number;
  readonly right: number;
  readonly holds: boolean;
}

/** `X in [ann, bob]`, or its negation. `X = ann` is a list of one. */
export interface Membership {
  readonly logvar: number;
  readonly members: readonly string[];
  readonly holds: boolean;
}

export interface GateCondition extends FactorAtom {
  /** For each value of the selector, whether it lets the factor count. */
  readonly opens: readonly boolean[];
  readonly text: string;
}

export interface Factor {
  readonly index: number;
  /** Its `over`, for people. */
  readonly text: string;
  /** The domain of each logical variable. */
  readonly domains: readonly string[];
  readonly atoms: readonly FactorAtom[];
  readonly child?: FactorAtom;
  readonly equalities: readonly Equality[];
  readonly memberships: readonly Membership[];
  readonly gate: readonly GateCondition[];
  readonly table: Table;
}

/** A model that was checked, with numbers in place of names. */
export interface Structure extends Vocabulary {
  readonly signatures: ReadonlyMap<string, Variable>;
  readonly variables: readonly Variable[];
  readonly selectors: readonly Variable[];
  readonly factors: readonly Factor[];
}

/** The indices of a factor's variables. */
export const scopeOf = ({ atoms }: Factor): number[] => atoms.map(({ variable }) => variable.index);

export function describeFactor({ index, text }: Factor): string {
  return `factors[${index}] (${text})`;
}

/** The text of a factor's `when`, in which the order of the conditions doesn't show. */
export function describeGate({ gate }: Factor): string {
  return gate
    .map(({ text }) => text)
    .sort()
    .join(", ");
}

export const isVariable = (range: Range): range is Variable => "values" in range;
