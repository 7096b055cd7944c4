import {
  type DomainDefinition,
  formatArgument,
  ModelError,
  type Path,
  parseArguments,
  type Signature,
  textOf,
  type Vocabulary,
} from "@liftpgm/core";
import type { Constants, Variable } from "./network";
import type { Parameters } from "./parameters";
import type { Coefficient } from "./schema";

export const REST = "*";

/** The key of these members' constant: `A`, or `A,1` for two domains. */
export function constantKey(members: readonly string[]): string {
  return members.length === 1 ? members[0] : members.map(formatArgument).join(",");
}

export function compileConstants(
  { name, domains }: Signature,
  declared: Readonly<Record<string, Coefficient>>,
  variablePath: Path,
  parameters: Parameters,
): Constants {
  const listed = new Map<string, Constants["listed"][number]>();
  let rest: number | undefined;
  for (const [key, value] of Object.entries(declared)) {
    const path = [...variablePath, "fixed", key];
    const slot = parameters.add(value, "linear", path);
    if (key === REST) {
      rest = slot;
      continue;
    }
    const members = domains.length === 1 ? [textOf(key)] : parseArguments(textOf(key));
    if (members?.length !== domains.length || !members.every((member) => member !== null)) {
      const named = domains.length > 0 ? `names a member for ${domains.join(",")}, or ` : "";
      throw new ModelError(`a key of ${name} ${named}is * for all the rest`, { path });
    }
    if (listed.has(constantKey(members))) throw new ModelError("is listed twice", { path });
    listed.set(constantKey(members), { members, slot, path });
  }
  return { listed: [...listed.values()], rest };
}

/** The members of listed and counted domains that constants name. Other domains get theirs from the evidence alone. */
export function mentionedMembers(
  definitions: ReadonlyMap<string, DomainDefinition>,
  variables: readonly Variable[],
): Vocabulary["mentions"] {
  return variables
    .flatMap(({ domains, constants }) =>
      (constants?.listed ?? []).flatMap(({ members, path }) =>
        members.map((member, a) => ({ domain: domains[a], member, path })),
      ),
    )
    .filter(({ domain }) => ["listed", "counted"].includes(definitions.get(domain)?.form as string));
}
