import { EvidenceError, type Place } from "../errors";
import type { Assignment } from "../evidence";
import { unknownName } from "../names";
import { readNumber, readValue } from "../table";
import { type ErrorClass, formatTerm, parseTerm, type Term } from "../terms";
import type { Signature, Vocabulary } from "./declarations";
import type { Domain } from "./domain";
import { ANY, type Batch, type Default } from "./observations";

/** The domains while evidence is being read: an entry is replaced whenever members are added. */
export type DomainRegister = Map<string, Domain>;

export interface PlacedTerm {
  readonly signature: Signature;
  readonly args: Term["args"];
  readonly place: Place;
}

/** Parses a term, and checks its name and its number of arguments. */
export function readTerm({ signatures }: Vocabulary, text: string, Fault: ErrorClass, place: Place = {}): PlacedTerm {
  const { name, args } = parseTerm(text, Fault, place);
  const signature = signatures.get(name);
  if (!signature) throw new Fault(unknownName("variable", name, signatures.keys()), place);
  if (args.length !== signature.domains.length) {
    const declared = formatTerm({ name, args: signature.domains });
    throw new Fault(`${text} has the wrong number of arguments; the variable is ${declared}`, place);
  }
  return { signature, args, place };
}

export function domainIn(domains: ReadonlyMap<string, Domain>, name: string): Domain {
  return domains.get(name) as Domain;
}

/** Adds the members that `terms` name to their domains. */
export function registerMembers(domains: DomainRegister, terms: readonly PlacedTerm[], Fault: ErrorClass): void {
  const named = new Map<string, Map<string, Place>>();
  for (const { signature, args, place } of terms) {
    args.forEach((member, a) => {
      const members = named.get(signature.domains[a]) ?? new Map<string, Place>();
      if (member !== null && !members.has(member)) named.set(signature.domains[a], members.set(member, place));
    });
  }
  for (const [name, members] of named) {
    const extended = domainIn(domains, name).including([...members.keys()], Fault, (i) => [...members.values()][i]);
    domains.set(name, extended);
  }
}

export function membersOf(domains: ReadonlyMap<string, Domain>, { signature, args }: PlacedTerm): number[] {
  return args.map((member, a) => (member === null ? ANY : domainIn(domains, signature.domains[a]).find(member)));
}

/** What one map or table says of one variable. */
export interface Statement {
  readonly signature: Signature;
  readonly batch: Batch;
  readonly defaults: readonly Default[];
}

/** A statement per variable that the map mentions, with NaN for null. */
export function readMap(vocabulary: Vocabulary, domains: DomainRegister, map: readonly Assignment[]): Statement[] {
  const terms = map.map(({ term, place }) => readTerm(vocabulary, term, EvidenceError, place));
  registerMembers(domains, terms, EvidenceError);
  const entries = new Map<Signature, Default[]>();
  terms.forEach((term, i) => {
    const { signature, place } = term;
    const { term: text, value: given } = map[i];
    let value = Number.NaN;
    if (given !== null) {
      value = signature.values ? readValue(text, signature.values, given, place) : readNumber(text, given, place);
    }
    if (!entries.has(signature)) entries.set(signature, []);
    entries.get(signature)?.push({ members: membersOf(domains, term), value, place });
  });
  return [...entries].map(([signature, all]) => {
    const single = all.filter(({ members }) => !members.includes(ANY));
    const batch: Batch = {
      members: signature.domains.map((_, a) => new Int32Array(single.map(({ members }) => members[a]))),
      values: new Float64Array(single.map(({ value }) => value)),
      placeOf: (row) => single[row].place,
    };
    return { signature, batch, defaults: all.filter(({ members }) => members.includes(ANY)) };
  });
}
