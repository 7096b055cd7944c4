import { formatCount, unknownName } from "@liftpgm/core";
import type { Source, Word } from "./source";

/** The members `text` + `first`, …, `text` + `last`. */
export interface Range extends Word {
  readonly first: number;
  readonly last: number;
}

export type Member = Word | Range;

/** A file's ranges are written out up to this many members; a domain past it is given as a count. */
const MAX_LISTED = 1_000_000;

const isRange = (member: Member): member is Range => "first" in member;
const lengthOf = (member: Member): number => (isRange(member) ? member.last - member.first + 1 : 1);

function inRange(name: string, { text, first, last }: Range): boolean {
  const digits = name.slice(text.length);
  return name.startsWith(text) && /^(0|[1-9]\d*)$/.test(digits) && Number(digits) >= first && Number(digits) <= last;
}

function* namesOf(member: Member): Generator<string> {
  if (!isRange(member)) yield member.text;
  else for (let i = member.first; i <= member.last; i++) yield member.text + i;
}

interface Members {
  readonly members: readonly Member[];
  /** The longest range, against which a name is checked by arithmetic. */
  readonly range?: Range;
  /** All other names. */
  readonly others: ReadonlySet<string>;
  readonly isListed: boolean;
}

/** The declared members of a file's domains. A domain without any has those that the evidence names. */
export class Domains {
  private readonly declared = new Map<string, Members>();
  private room = MAX_LISTED;

  constructor(private readonly source: Source) {}

  declare(domain: Word, members: readonly Member[]): void {
    let range: Range | undefined;
    for (const member of members.filter(isRange)) {
      if (lengthOf(member) < 1) throw this.source.error("this range has no members", member.at);
      if (member.last > 1e15) throw this.source.error("a range can't go past 1e15", member.at);
      if (!range || lengthOf(member) > lengthOf(range)) range = member;
    }
    const others = new Set<string>();
    for (const member of members) {
      if (member === range) continue;
      if (isRange(member) && !this.makeRoom(member)) {
        throw this.source.error(`past ${formatCount(MAX_LISTED)} members, a domain can have only one range`, member.at);
      }
      for (const name of namesOf(member)) {
        const isRepeated = others.has(name) || (range && inRange(name, range));
        if (isRepeated) throw this.source.error(`${name} is listed twice`, member.at);
        others.add(name);
      }
    }
    this.source.declare(this.declared, domain, { members, range, others, isListed: !range || this.makeRoom(range) });
  }

  /** Refuses a name that the domain's declaration doesn't have. */
  checkMember(domain: string, { text, at }: Word): void {
    const declared = this.declared.get(domain);
    if (!declared || declared.others.has(text) || (declared.range && inRange(text, declared.range))) return;
    const names = declared.isListed ? listOf(declared) : declared.others;
    throw this.source.error(unknownName(`member of ${domain}`, text, names), at);
  }

  /** The domain as a model gives it. */
  declarationOf(domain: string): string[] | number | "observed" {
    const declared = this.declared.get(domain);
    if (!declared) return "observed";
    return declared.isListed ? listOf(declared) : declared.members.reduce((size, member) => size + lengthOf(member), 0);
  }

  private makeRoom(range: Range): boolean {
    const fits = lengthOf(range) <= this.room;
    if (fits) this.room -= lengthOf(range);
    return fits;
  }
}

function listOf({ members }: Members): string[] {
  const names: string[] = [];
  for (const member of members) for (const name of namesOf(member)) names.push(name);
  return names;
}
