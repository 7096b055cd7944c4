import type { ModelGraph } from "@liftpgm/core";
import type { Link, Network } from "./network";

/** The variables and their edges, labelled with the weights. */
export function drawingOf({ variables, parameters }: Network): ModelGraph {
  const labelOf = ({ weight, pooling, times }: Link): string => {
    if (times) return `× ${times.name}`;
    const { isFree, start } = parameters.all[weight];
    return `${pooling === "bare" ? "" : `${pooling} `}${isFree ? "fit" : Number(start.toPrecision(6))}`;
  };
  return {
    nodes: variables.map(({ key, kind }) => ({ name: key, role: kind === "random" ? "continuous" : "input" })),
    edges: variables.flatMap(({ index, links }) =>
      links.map((link) => ({ from: link.parent.index, to: index, directed: true, label: labelOf(link) })),
    ),
  };
}
