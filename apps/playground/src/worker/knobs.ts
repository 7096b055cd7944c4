import { formatTerm, type Label, parseTerm } from "@liftpgm/core";
import type { AnyModel } from "@liftpgm/io";
import type { Knobs } from "../protocol";

export function knobsOf({ selectors = {}, domains = {} }: AnyModel): Knobs {
  return {
    selectors: Object.entries(selectors as Record<string, { values: Label[] }>).map(([key, { values }]) => {
      const { name, args } = parseTerm(key);
      return { term: formatTerm({ name, args: args.map(() => null) }), values: values.map(String) };
    }),
    counts: Object.entries(domains).flatMap(([name, form]) =>
      typeof form === "number" ? [name] : Object.keys((form as { groups?: object }).groups ?? {}),
    ),
  };
}
