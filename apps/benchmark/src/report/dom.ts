import { parseHTML } from "linkedom";

export const document: Document = parseHTML("<!doctype html><html></html>").document;

export type Child = Node | string | undefined;

/** An element such as `td.number`. Strings become text, never markup. */
export function element(selector: string, ...children: readonly Child[]): HTMLElement {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  for (const name of classes) node.classList.add(name);
  node.append(...children.filter((child) => child !== undefined));
  return node;
}

export function table(headers: readonly string[], rows: readonly (readonly Child[])[]): HTMLElement {
  const line = (tag: string, cells: readonly Child[]): HTMLElement =>
    element("tr", ...cells.map((cell) => element(tag, cell)));
  return element("div.scroll", element("table", line("th", headers), ...rows.map((cells) => line("td", cells))));
}
