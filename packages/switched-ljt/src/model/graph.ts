import { formatTerm, type ModelGraph } from "@liftpgm/core";
import type { Structure, Variable } from "./structure";

/** The factor graph. Edges have a direction around a factor with a `child`, and from a selector to what it gates. */
export function graphOf({ variables, selectors, factors }: Structure): ModelGraph {
  const nodeOf = ({ index, isSelector }: Variable): number => index + (isSelector ? variables.length : 0);
  return {
    nodes: [
      ...[...variables, ...selectors].map(({ name, domains, isSelector }) => ({
        name: formatTerm({ name, args: domains }),
        role: isSelector ? ("selector" as const) : ("discrete" as const),
      })),
      ...factors.map(({ index }) => ({ name: `factors[${index}]`, role: "factor" as const })),
    ],
    edges: factors.flatMap(({ index, atoms, child, gate }) => {
      const factor = variables.length + selectors.length + index;
      const parents = atoms.filter((atom) => atom !== child);
      const neighbours = new Set(parents.map(({ variable }) => nodeOf(variable)));
      return [
        ...[...neighbours].map((from) => ({ from, to: factor, directed: child !== undefined })),
        ...(child ? [{ from: factor, to: nodeOf(child.variable), directed: true }] : []),
        ...gate.map(({ variable, text }) => ({ from: nodeOf(variable), to: factor, directed: true, label: text })),
      ];
    }),
  };
}
