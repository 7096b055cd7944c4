import * as v from "valibot";
import { ModelError, type Path } from "../errors";
import { type Label, textOf, unknownName } from "../names";
import { topologicalOrder } from "../order";
import { dictionary, label, positiveInteger } from "../schema";
import type { ColumnSpec } from "../table";
import { parseTerm } from "../terms";
import type { DomainDefinition } from "./domain";

const memberList = v.pipe(v.array(label), v.minLength(1, "must list at least one member"));

/** The domain forms. An engine's schema is the union of those that it takes. */
export const domainForms = {
  listed: memberList,
  counted: positiveInteger,
  observed: v.literal("observed"),
  rows: v.literal("rows"),
  nested: v.strictObject({ members: v.union([memberList, v.literal("observed")]), within: v.string() }),
  groups: v.strictObject({ groups: dictionary(positiveInteger) }),
};
export type DomainDeclaration = v.InferInput<(typeof domainForms)[keyof typeof domainForms]>;

/** A variable, input or selector, as far as evidence and queries need to know it. */
export interface Signature {
  readonly name: string;
  readonly domains: readonly string[];
  /** Present if it is discrete. */
  readonly values?: readonly string[];
  readonly isInput?: boolean;
}

/** What terms a relational model has. */
export interface Vocabulary {
  readonly domains: ReadonlyMap<string, DomainDefinition>;
  readonly signatures: ReadonlyMap<string, Signature>;
  /** Members that the model itself names, as in a constraint. */
  readonly mentions?: readonly { readonly domain: string; readonly member: string; readonly path: Path }[];
}

/** The labels as text, refusing one that is empty or stands twice. */
export function distinctLabels(labels: readonly Label[], path: Path): string[] {
  const texts = new Set<string>();
  labels.forEach((entry, i) => {
    const text = textOf(entry);
    if (text === "") throw new ModelError("a name can't be empty", { path: [...path, i] });
    if (texts.has(text)) throw new ModelError(`"${text}" is listed twice`, { path: [...path, i] });
    texts.add(text);
  });
  return [...texts];
}

function defineDomain(name: string, declaration: DomainDeclaration, path: Path): DomainDefinition {
  if (typeof declaration === "number") return { name, form: "counted", members: [], count: declaration };
  if (typeof declaration === "string") return { name, form: declaration, members: [] };
  if (Array.isArray(declaration)) return { name, form: "listed", members: distinctLabels(declaration, path) };
  if ("within" in declaration) {
    return { ...defineDomain(name, declaration.members, [...path, "members"]), within: textOf(declaration.within) };
  }
  const members = distinctLabels(Object.keys(declaration.groups), [...path, "groups"]);
  if (members.length === 0) throw new ModelError("must name at least one group", { path });
  return { name, form: "groups", members, groupSizes: Object.values(declaration.groups) };
}

/** Reads a model's `domains` key. */
export function defineDomains(declarations: Record<string, DomainDeclaration> = {}): Map<string, DomainDefinition> {
  const definitions = Object.entries(declarations).map(([key, form]) =>
    defineDomain(textOf(key), form, ["domains", key]),
  );
  const names = definitions.map(({ name }) => name);
  const pathOf = (index: number): Path => ["domains", names[index], "within"];
  const outerOf = (index: number): number[] => {
    const { within } = definitions[index];
    if (within === undefined) return [];
    const outer = names.indexOf(within);
    if (outer < 0) throw new ModelError(unknownName("domain", within, names), { path: pathOf(index) });
    if (definitions[outer].form === "rows") throw new ModelError("nothing nests within rows", { path: pathOf(index) });
    return [outer];
  };
  topologicalOrder(names, outerOf, pathOf);
  return new Map(definitions.map((definition) => [definition.name, definition]));
}

/** Reads a key such as `I(M,P)`, whose name must be new among `earlier` and the domains. */
export function parseSignature(
  key: string,
  path: Path,
  domains: ReadonlyMap<string, DomainDefinition>,
  earlier: ReadonlyMap<string, unknown>,
): Signature {
  const { name, args } = parseTerm(key, ModelError, { path });
  if (earlier.has(name)) throw new ModelError(`${name} is declared twice`, { path });
  if (domains.has(name)) throw new ModelError(`${name} is already the name of a domain`, { path });
  const names = args.map((arg) => arg ?? "*");
  const stray = names.find((domain) => !domains.has(domain));
  if (stray !== undefined) throw new ModelError(unknownName("domain", stray, domains.keys()), { path });
  return { name, domains: names };
}

export function columnsOf({ domains, signatures }: Vocabulary): ColumnSpec[] {
  const argumentColumns = [...domains.values()]
    .filter(({ form }) => form !== "rows")
    .map(
      ({ name, members }): ColumnSpec => ({
        name,
        role: "argument",
        type: "text",
        labels: members.length > 0 ? members : undefined,
      }),
    );
  const valueColumns = [...signatures.values()].map(
    ({ name, values, isInput }): ColumnSpec => ({
      name,
      role: isInput ? "input" : "variable",
      type: values ? "text" : "number",
      labels: values,
    }),
  );
  return [...argumentColumns, ...valueColumns];
}
