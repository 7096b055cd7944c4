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

interface Members {
  readonly size: number;
  readonly listed: ReadonlySet<string>;
  /** The range that was too long to list. */
  readonly unlisted?: Range;
}

/** The declared members of a file's domains. A domain without any has those that the evidence names. */
export class Domains {
  private readonly members = new Map<string, Members>();
  private room = MAX_LISTED;

  constructor(private readonly source: Source) {}

  declare(domain: Word, members: readonly Member[]): void {
    const listed = new Set<string>();
    let unlisted: Range | undefined;
    const add = (name: string, at: number): void => {
      if (listed.size === listed.add(name).size) throw this.source.error(`${name} is listed twice`, at);
    };
    for (const member of members) {
      if (!isRange(member)) add(member.text, member.at);
      else if (lengthOf(member) < 1) throw this.source.error("this range has no members", member.at);
      else if (member.last > 1e15) throw this.source.error("a range can't go past 1e15", member.at);
      else if (lengthOf(member) <= this.room) {
        this.room -= lengthOf(member);
        for (let i = member.first; i <= member.last; i++) add(member.text + i, member.at);
      } else if (unlisted) {
        throw this.source.error(`past ${formatCount(MAX_LISTED)} members, a domain can have only one range`, member.at);
      } else unlisted = member;
    }
    if (unlisted) {
      for (const name of listed) {
        if (inRange(name, unlisted)) throw this.source.error(`${name} is listed twice`, unlisted.at);
      }
    }
    const size = listed.size + (unlisted ? lengthOf(unlisted) : 0);
    this.source.declare(this.members, domain, { size, listed, unlisted });
  }

  /** Refuses a name that the domain's declaration doesn't have. */
  checkMember(domain: string, { text, at }: Word): void {
    const members = this.members.get(domain);
    if (!members || members.listed.has(text) || (members.unlisted && inRange(text, members.unlisted))) return;
    throw this.source.error(unknownName(`member of ${domain}`, text, members.listed), at);
  }

  /** The domain as a model gives it. */
  declarationOf(domain: string): string[] | number | "observed" {
    const members = this.members.get(domain);
    if (!members) return "observed";
    return members.unlisted ? members.size : [...members.listed];
  }
}
