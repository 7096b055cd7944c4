import { COLLECTION_STYLE, type Document, dump, type Node, visit } from "js-yaml";

const MOST_VALUES_ON_A_LINE = 9;

function countValues(node: Node): number {
  const children =
    node.kind === "sequence" ? node.items : node.kind === "mapping" ? node.items.map(({ value }) => value) : [];
  return children.reduce((count, child) => count + countValues(child), 0) || 1;
}

/** Lays a model out as people do: a variable or a row of numbers to a line. */
function layOut(documents: Document[]): void {
  visit(documents, (node, { depth }) => {
    if (node.kind !== "sequence" && node.kind !== "mapping") return;
    const isRow = node.kind === "sequence" && node.items.every(({ kind }) => kind === "scalar");
    if (isRow || (depth > 1 && countValues(node) <= MOST_VALUES_ON_A_LINE)) node.style = COLLECTION_STYLE.FLOW;
  });
}

/** A model, or other plain data, as YAML. */
export function modelText(model: object): string {
  return dump(model, { noRefs: true, skipInvalid: true, lineWidth: -1, quoteStyle: "double", transform: layOut });
}
