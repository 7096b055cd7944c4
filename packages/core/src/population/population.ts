import { EvidenceError, ModelError } from "../errors";
import { assignmentsOf, type Evidence, type EvidenceMap, isTable, partsOf, type SourcedMap } from "../evidence";
import { formatTerm } from "../terms";
import type { Signature, Vocabulary } from "./declarations";
import { Domain } from "./domain";
import { readOwners } from "./nesting";
import { ANY, collect, type Observations, override, type Speller } from "./observations";
import { type DomainRegister, domainIn, readMap, type Statement } from "./read-map";
import { type MemberTable, readTable, statementsOf } from "./read-table";
import { numberRows } from "./row-numbers";

/** Evidence on a relational model, in columns of member indices, with the domains that it leads to. Immutable. */
export class Population {
  private readonly owners = new Map<string, Int32Array>();

  private constructor(
    readonly vocabulary: Vocabulary,
    readonly domains: ReadonlyMap<string, Domain>,
    /** By variable; one of which nothing was said has no entry. An entry that `with` leaves alone keeps its identity. */
    readonly observations: ReadonlyMap<string, Observations>,
    /** Likewise, what was imposed by intervention. */
    readonly interventions: ReadonlyMap<string, Observations>,
    readonly tables: readonly MemberTable[],
  ) {}

  /** Reads the evidence. O(rows), and members are numbered in order of first appearance. */
  static read(vocabulary: Vocabulary, evidence?: Evidence): Population {
    const domains = declaredDomains(vocabulary);
    const statements: Statement[] = [];
    let tables: MemberTable[] = [];
    for (const part of partsOf(evidence)) {
      if (isTable(part)) tables.push(readTable(vocabulary, domains, part));
      else statements.push(...readMap(vocabulary, domains, assignmentsOf(part)));
    }
    for (const { name, form } of vocabulary.domains.values()) {
      if (form === "rows") tables = numberRows(vocabulary, domains, tables, name);
    }
    const bySignature = new Map<Signature, Statement[]>();
    for (const statement of [...tables.flatMap(statementsOf), ...statements]) {
      bySignature.getOrInsert(statement.signature, []).push(statement);
    }
    const observations = new Map<string, Observations>();
    for (const [signature, own] of bySignature) {
      const defaults = own.flatMap((statement) => statement.defaults).filter(({ value }) => !Number.isNaN(value));
      const batches = own.map(({ batch }) => batch);
      observations.set(signature.name, collect(signature, speller(domains, signature), batches, defaults));
    }
    return new Population(vocabulary, domains, observations, new Map(), tables);
  }

  /** With these values in place of its own for the same terms. Null takes a value back. */
  with(changes: EvidenceMap | SourcedMap | undefined): Population {
    if (!changes) return this;
    const domains = new Map(this.domains);
    const observations = this.overridden(this.observations, domains, changes);
    return new Population(this.vocabulary, domains, observations, this.interventions, this.tables);
  }

  /** With these interventions. Evidence on the same terms stays in `observations`; the intervention counts. */
  imposing(changes: EvidenceMap | SourcedMap | undefined): Population {
    if (!changes) return this;
    const domains = new Map(this.domains);
    const interventions = this.overridden(this.interventions, domains, changes);
    return new Population(this.vocabulary, domains, this.observations, interventions, this.tables);
  }

  domain(name: string): Domain {
    return domainIn(this.domains, name);
  }

  /** For each member of a nested domain, its member of the domain that it is `within`. */
  ownersOf(name: string): Int32Array {
    const inner = this.domain(name);
    return this.owners.getOrInsertComputed(name, () =>
      readOwners(inner, this.domain(inner.definition.within as string), this.tables),
    );
  }

  /** A term's text, for a message. */
  spell(signature: Signature, members: readonly number[]): string {
    return speller(this.domains, signature)(members);
  }

  private overridden(
    known: ReadonlyMap<string, Observations>,
    domains: DomainRegister,
    changes: EvidenceMap | SourcedMap,
  ): Map<string, Observations> {
    const result = new Map(known);
    for (const { signature, batch, defaults } of readMap(this.vocabulary, domains, assignmentsOf(changes))) {
      const spell = speller(domains, signature);
      const given = collect(
        signature,
        spell,
        [batch],
        defaults.filter(({ value }) => !Number.isNaN(value)),
      );
      const earlier = known.get(signature.name);
      const changed = earlier ? override(earlier, given, { batch, defaults }) : given;
      const retracted = batch.values.findIndex(
        (value, row) =>
          Number.isNaN(value) && !Number.isNaN(changed.valueAt(batch.members.map((column) => column[row]))),
      );
      if (retracted >= 0) {
        const term = spell(batch.members.map((column) => column[retracted]));
        throw new EvidenceError(`${term} can't be taken back while a value for * covers it`, batch.placeOf(retracted));
      }
      result.set(signature.name, changed);
    }
    return result;
  }
}

function declaredDomains(vocabulary: Vocabulary): DomainRegister {
  const domains: DomainRegister = new Map();
  for (const [name, definition] of vocabulary.domains) {
    const mentions = (vocabulary.mentions ?? []).filter(({ domain }) => domain === name);
    const paths = new Map(mentions.map(({ member, path }) => [member, path]));
    const placeOf = (index: number) => ({ path: [...paths.values()][index] });
    domains.set(name, new Domain(definition).including([...paths.keys()], ModelError, placeOf));
  }
  return domains;
}

export function speller(domains: ReadonlyMap<string, Domain>, { name, domains: names }: Signature): Speller {
  return (members) =>
    formatTerm({
      name,
      args: members.map((member, a) => (member === ANY ? null : domainIn(domains, names[a]).nameOf(member))),
    });
}
