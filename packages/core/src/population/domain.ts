import type { Place } from "../errors";
import { listNames, unknownName } from "../names";
import { formatCount } from "../numbers";
import type { ErrorClass } from "../terms";

export type DomainForm = "listed" | "counted" | "observed" | "rows" | "groups";

/** What a model says of a domain. */
export interface DomainDefinition {
  readonly name: string;
  readonly form: DomainForm;
  /** The listed members or the groups. */
  readonly members: readonly string[];
  /** The size of a counted domain. */
  readonly count?: number;
  readonly groupSizes?: readonly number[];
  /** The domain in which this one is nested. */
  readonly within?: string;
}

/** Below this many look-ups, a scan of the names is cheaper than building a map of them. */
const SCANS_BEFORE_MAP = 16;

/**
 * A domain with the members that have names so far, numbered from 0. Unnamed members are only a count, and an index
 * from `named` on stands for one of them. A group counts as one name that weighs its size. Immutable.
 */
export class Domain {
  private indices?: Map<string, number>;
  private scans = 0;

  constructor(
    readonly definition: DomainDefinition,
    private readonly names: readonly string[] = definition.members,
    /** How many names there are. Those of a `rows` domain are 1, 2, … and aren't stored. */
    readonly named: number = names.length,
    /** Names that came later, kept apart so that a query's few don't copy a table's millions. */
    private readonly added: readonly string[] = [],
  ) {}

  get name(): string {
    return this.definition.name;
  }

  get form(): DomainForm {
    return this.definition.form;
  }

  get size(): number {
    return this.definition.count ?? this.definition.groupSizes?.reduce((a, b) => a + b, 0) ?? this.named;
  }

  get unnamed(): number {
    return (this.definition.count ?? this.named) - this.named;
  }

  /** How many members a name stands for: 1, or a group's size. */
  weightOf(member: number): number {
    return this.definition.groupSizes?.[member] ?? 1;
  }

  /** Null for an unnamed member. */
  nameOf(member: number): string | null {
    if (member >= this.named) return null;
    return this.form === "rows" ? String(member + 1) : this.storedName(member);
  }

  /** A name's index, or -1. */
  find(name: string): number {
    if (this.form === "rows") return /^[1-9]\d*$/.test(name) && Number(name) <= this.named ? Number(name) - 1 : -1;
    if (!this.indices && this.scans++ < SCANS_BEFORE_MAP) {
      const later = this.added.indexOf(name);
      return later < 0 ? this.names.indexOf(name) : this.names.length + later;
    }
    if (!this.indices) {
      this.indices = new Map();
      for (let i = 0; i < this.named; i++) this.indices.set(this.storedName(i), i);
    }
    return this.indices.get(name) ?? -1;
  }

  /** This domain with each of the distinct `names` as a member. One that can't be raises `Fault` at its place. */
  including(names: readonly string[], Fault: ErrorClass, placeOf: (index: number) => Place): Domain {
    const fresh = this.named === 0 ? names : names.filter((name) => this.find(name) < 0);
    if (fresh.length === 0) return this;
    const refuse = (name: string, reason: string): Error => new Fault(reason, placeOf(names.indexOf(name)));
    if (this.form === "listed" || this.form === "groups") throw refuse(fresh[0], this.unknown(fresh[0]));
    if (this.form === "rows") {
      const stray = fresh.find((name) => !/^[1-9]\d{0,7}$/.test(name));
      if (stray !== undefined)
        throw refuse(stray, `the members of ${this.name} are row numbers from 1, not "${stray}"`);
      return this.withRows(fresh.reduce((most, name) => Math.max(most, Number(name)), 0));
    }
    const named = this.named + fresh.length;
    if (this.form === "counted" && named > this.size) {
      const all = this.names.concat(this.added, fresh);
      const room = `${this.name} has ${formatCount(this.size)} members`;
      throw refuse(all[this.size], `${room}, but "${all[this.size]}" is one more name than that (${listNames(all)})`);
    }
    if (this.named === 0) return new Domain(this.definition, fresh);
    return new Domain(this.definition, this.names, named, this.added.concat(fresh));
  }

  /** A `rows` domain with at least this many rows. */
  withRows(rows: number): Domain {
    return rows > this.named ? new Domain(this.definition, [], rows) : this;
  }

  /** Why `name` is no member, and what to do about it. */
  unknown(name: string): string {
    if (this.form === "rows") return `${this.name} has no row "${name}"; add the row to the table, without a response`;
    const reason = unknownName(
      `${this.form === "groups" ? "group" : "member"} of ${this.name}`,
      name,
      this.names.concat(this.added),
    );
    if (this.form !== "observed") return reason;
    return `${reason} (${this.name} has only the members that the evidence names: to add one, give it a row without values, or list or count the members in the model)`;
  }

  private storedName(member: number): string {
    const { names, added } = this;
    return member < names.length ? names[member] : added[member - names.length];
  }
}
