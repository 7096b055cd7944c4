import { COLLECTION_STYLE, type Document, dump, type Node, visit } from "js-yaml";

const MOST_KEYS_ON_A_LINE = 6;

function fitsOnALine(node: Node): boolean {
  if (node.kind === "sequence") return node.items.every(({ kind }) => kind === "scalar");
  if (node.kind !== "mapping") return true;
  const isShort = (value: Node): boolean =>
    (value.kind !== "sequence" || value.items.length < 10) && fitsOnALine(value);
  return node.items.length <= MOST_KEYS_ON_A_LINE && node.items.every(({ value }) => isShort(value));
}

/** Lays a model out as people do: a variable or a row of numbers to a line. */
function layOut(documents: Document[]): void {
  visit(documents, (node, { depth }) => {
    const isInline = node.kind === "sequence" || (node.kind === "mapping" && depth > 1);
    if (isInline && fitsOnALine(node)) node.style = COLLECTION_STYLE.FLOW;
  });
}

/** A model, or other plain data, as YAML. */
export function modelText(model: object): string {
  return dump(model, { noRefs: true, skipInvalid: true, lineWidth: -1, quoteStyle: "double", transform: layOut });
}
