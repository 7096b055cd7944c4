import { type FreeParameter, formatPath, isFree, type Path, startOf } from "@liftpgm/core";
import type { Coefficient } from "./schema";

/**
 * What a number does. Residuals are linear in means, intercepts, fixed constants and the weights of inputs. A `weight`
 * passes on its parent's whole value, and a `centred` one only the parent's distance from its mean.
 */
export type Role = "linear" | "variance" | "weight" | "centred";

export interface Parameter extends FreeParameter {
  readonly slot: number;
  readonly role: Role;
  readonly isFree: boolean;
}

/** The slot of the constant 0. */
export const ZERO = 0;

/** A model's numbers. Everything else refers to them by slot, so that a fit changes only one array of values. */
export class Parameters {
  readonly all: Parameter[] = [];
  private carriers?: Float64Array;

  constructor() {
    this.add(0, "linear", []);
  }

  add(value: Coefficient, role: Role, path: Path): number {
    const slot = this.all.length;
    this.all.push({ slot, role, path, name: formatPath(path), start: startOf(value), isFree: isFree(value) });
    return slot;
  }

  get free(): Parameter[] {
    return this.all.filter((parameter) => parameter.isFree);
  }

  /** By slot, with the starting value of each free number. */
  values(): Float64Array {
    return Float64Array.from(this.all, ({ start }) => start);
  }

  /** By slot: 0 for a centred weight, else 1. */
  get carriesMean(): Float64Array {
    this.carriers ??= Float64Array.from(this.all, ({ role }) => Number(role !== "centred"));
    return this.carriers;
  }

  isAlwaysZero(slot: number): boolean {
    return this.all[slot].start === 0 && !this.all[slot].isFree;
  }
}
