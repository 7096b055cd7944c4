import { type MemberTable, ModelError, type Population } from "@liftpgm/core";
import { type Network, summedDomains, withOuterDomains } from "../model/network";

/** Refuses a bare weight that sums over a whole domain where a table shows that domain to be nested with the child's. */
export function refuseUnstatedNesting({ variables, vocabulary }: Network, population: Population): void {
  for (const child of variables) {
    const own = child.domains.filter((name) => vocabulary.domains.get(name)?.form !== "rows");
    for (const { parent, pooling, times, path } of child.links) {
      if (pooling !== "bare" || times?.domains.some((name) => !child.domains.includes(name))) continue;
      const pairs = summedDomains(vocabulary.domains, child, parent).flatMap((summed) => {
        const above = withOuterDomains(vocabulary.domains, [summed]);
        const isStated = withOuterDomains(vocabulary.domains, own).some((name) => above.includes(name));
        return isStated
          ? []
          : own.flatMap((name) => [[name, summed, summed] as const, [summed, name, summed] as const]);
      });
      for (const [inner, outer, summed] of pairs) {
        const table = population.tables.find((candidate) => showsNesting(population, candidate, inner, outer));
        if (!table) continue;
        const fault = `${child.key} sums ${parent.name} over every ${summed}, but ${table.placeOf(0).source ?? "the table"} shows each ${inner} with just one ${outer}`;
        const advice = `declare ${inner}: { members: observed, within: ${outer} }, or write { sum: WEIGHT } if the whole sum is meant`;
        throw new ModelError(`${fault}; ${advice}`, { path });
      }
    }
  }
}

function showsNesting(population: Population, table: MemberTable, inner: string, outer: string): boolean {
  const [inners, outers] = [table.members.get(inner)?.[0], table.members.get(outer)?.[0]];
  if (!inners || !outers) return false;
  const owners = new Int32Array(population.domain(inner).named).fill(-1);
  for (let row = 0; row < table.rows; row++) {
    if (inners[row] < 0 || outers[row] < 0) continue;
    if (owners[inners[row]] >= 0 && owners[inners[row]] !== outers[row]) return false;
    owners[inners[row]] = outers[row];
  }
  const first = owners.find((owner) => owner >= 0);
  return owners.some((owner) => owner >= 0 && owner !== first);
}
