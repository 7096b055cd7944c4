import { listNames } from "./names";

type Named = readonly { readonly name: string }[];

/** A fit's `warnings`. Each group in `unidentified` can change together at no loss; a group of one has no effect. */
export function fitWarnings(unsettled: Named, unidentified: readonly Named[]): string[] {
  const namesOf = (group: Named): string => listNames(group.map(({ name }) => name));
  const idle = unidentified.filter((group) => group.length === 1).flat();
  return [
    ...(unsettled.length > 0 ? [`The fit did not converge: ${namesOf(unsettled)} had not settled.`] : []),
    ...unidentified
      .filter((group) => group.length > 1)
      .map((group) => `The data can't tell apart ${namesOf(group)}; write a plain number for one of them.`),
    ...(idle.length > 0 ? [`The data say nothing about ${namesOf(idle)}.`] : []),
  ];
}
