type Tags = HTMLElementTagNameMap;

/** An element that index.html is known to have. */
export const byId = <Tag extends keyof Tags = "div">(id: string): Tags[Tag] => document.getElementById(id) as Tags[Tag];

/** Strings among `children` become text, never markup. */
export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Tags[Tag]> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** The fields that hold a job's text. */
export const fields = {
  model: byId<"textarea">("model"),
  query: byId<"textarea">("query"),
  set: byId<"textarea">("set"),
  do: byId<"textarea">("do"),
};
