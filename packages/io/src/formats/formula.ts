import type { Atom } from "./relational";
import type { Word } from "./source";

export interface AtomLeaf extends Atom {
  readonly type: "atom";
}

export interface Comparison {
  readonly type: "equal";
  readonly left: Word;
  readonly right: Word;
}

/** A formula's smallest parts: an atom, or `x = y`. */
export type Leaf = AtomLeaf | Comparison;

export type Formula =
  | Leaf
  | { readonly type: "not"; readonly part: Formula }
  | { readonly type: "and" | "or" | "iff"; readonly parts: readonly Formula[] };

export function leavesOf(formula: Formula, leaves: Leaf[] = []): Leaf[] {
  if (formula.type === "not") leavesOf(formula.part, leaves);
  else if ("parts" in formula) for (const part of formula.parts) leavesOf(part, leaves);
  else leaves.push(formula);
  return leaves;
}

/**
 * Whether the formula holds, as "0" or "1", for each assignment to `axes` Boolean axes: false first, the last axis
 * fastest. All assignments are worked on at once, as the bits of one integer.
 */
export function truthTable(formula: Formula, axes: number, axisOf: (leaf: Leaf) => number): string {
  const size = 2 ** axes;
  const all = (1n << BigInt(size)) - 1n;
  const columns = Array.from({ length: axes }, (_, axis) => {
    const run = size / 2 ** (axis + 1);
    return BigInt(`0b${("0".repeat(run) + "1".repeat(run)).repeat(2 ** axis)}`);
  });
  const bitsOf = (node: Formula): bigint => {
    switch (node.type) {
      case "not":
        return all ^ bitsOf(node.part);
      case "and":
        return node.parts.reduce((bits, part) => bits & bitsOf(part), all);
      case "or":
        return node.parts.reduce((bits, part) => bits | bitsOf(part), 0n);
      case "iff":
        return node.parts.reduce((bits, part) => all ^ bits ^ bitsOf(part), all);
      default:
        return columns[axisOf(node)];
    }
  };
  return bitsOf(formula).toString(2).padStart(size, "0");
}
