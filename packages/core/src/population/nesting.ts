import { EvidenceError } from "../errors";
import type { Domain } from "./domain";
import { conflictError } from "./observations";
import type { MemberTable } from "./read-table";

/** For each member of `inner`, the member of `outer` that the tables put it in. */
export function readOwners(inner: Domain, outer: Domain, tables: readonly MemberTable[]): Int32Array {
  const owners = new Int32Array(inner.named).fill(-1);
  const pairs = tables.flatMap(({ members, placeOf }) => {
    const [own, above] = [members.get(inner.name)?.[0], members.get(outer.name)?.[0]];
    return own && above ? [{ own, above, placeOf }] : [];
  });
  const firstMention = (member: number) => {
    const mentions = pairs.map(({ own, above }) => own.findIndex((other, row) => other === member && above[row] >= 0));
    const table = mentions.findIndex((row) => row >= 0);
    return { value: `within "${outer.nameOf(owners[member])}"`, place: pairs[table].placeOf(mentions[table]) };
  };
  for (const { own, above, placeOf } of pairs) {
    for (let row = 0; row < own.length; row++) {
      const member = own[row];
      if (member < 0 || above[row] < 0) continue;
      if (owners[member] >= 0 && owners[member] !== above[row]) {
        const second = { value: `within ${outer.name} "${outer.nameOf(above[row])}"`, place: placeOf(row) };
        throw conflictError(`${inner.name} "${inner.nameOf(member)}"`, firstMention(member), second);
      }
      owners[member] = above[row];
    }
  }
  const orphan = owners.indexOf(-1);
  if (orphan < 0) return owners;
  throw new EvidenceError(
    `no row says which ${outer.name} the ${inner.name} "${inner.nameOf(orphan)}" is within; give a table with both columns`,
  );
}
