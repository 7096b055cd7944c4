import type { ModelGraph } from "@liftpgm/core";
import { printable } from "./aligned";

export type GraphLanguage = "mermaid" | "dot";

const SHAPES = {
  continuous: { mermaid: ["([", "])"], dot: "shape=ellipse" },
  discrete: { mermaid: ["(", ")"], dot: "shape=box, style=rounded" },
  input: { mermaid: ["[/", "/]"], dot: "shape=parallelogram" },
  selector: { mermaid: ["{", "}"], dot: "shape=diamond" },
  factor: { mermaid: ["[", "]"], dot: "shape=box, style=filled" },
} as const;

function mermaidLines({ nodes, edges }: ModelGraph): string[] {
  // Mermaid reads HTML and Markdown in labels, so their marks go in as character codes.
  const quoted = (text: string): string =>
    `"${printable(text).replace(/["#&<>`*_$%\\|]/g, (c) => `#${c.charCodeAt(0)};`)}"`;
  return [
    "flowchart TD",
    ...nodes.map(({ name, role }, i) => `  n${i}${SHAPES[role].mermaid[0]}${quoted(name)}${SHAPES[role].mermaid[1]}`),
    ...edges.map(
      ({ from, to, directed, label }) =>
        `  n${from} ${directed ? "-->" : "---"}${label ? `|${quoted(label)}|` : ""} n${to}`,
    ),
  ];
}

function dotLines({ nodes, edges }: ModelGraph): string[] {
  const quoted = (text: string): string => `"${printable(text).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")}"`;
  return [
    "digraph model {",
    ...nodes.map(({ name, role }, i) => `  n${i} [label=${quoted(name)}, ${SHAPES[role].dot}];`),
    ...edges.map(({ from, to, directed, label }) => {
      const attributes = [!directed && "dir=none", label && `label=${quoted(label)}`].filter(Boolean).join(", ");
      return `  n${from} -> n${to}${attributes && ` [${attributes}]`};`;
    }),
    "}",
  ];
}

export function graphText(graph: ModelGraph, language: GraphLanguage): string {
  return `${(language === "mermaid" ? mermaidLines(graph) : dotLines(graph)).join("\n")}\n`;
}
