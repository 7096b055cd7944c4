import { type ColumnSpec, type Label, ModelError, type Path, textOf } from "@liftpgm/core";
import { type Clock, clockOf } from "../time/clock";
import type { Edge } from "./equations";
import type { SeriesModel } from "./schema";

/** What a model says of its terms and tables. It doesn't depend on the values of its parameters. */
export interface Shape {
  readonly variables: readonly string[];
  readonly inputs: readonly string[];
  /** For each variable, the inputs that it has. */
  readonly needs: readonly (readonly number[])[];
  readonly by: readonly string[];
  readonly clock: Clock;
  readonly derived: ReadonlyMap<string, Readonly<Record<string, number>>>;
  /** Whether evidence is a noisy measurement of its term, of which there may be several, and not its value. */
  readonly measured: boolean;
  readonly dropsIncomplete: boolean;
  readonly ignoredColumns: readonly string[];
  readonly columns: readonly ColumnSpec[];
}

export interface Declared {
  readonly name: string;
  readonly path: Path;
}

export const namesOf = (labels: readonly Label[] = []): string[] => labels.map(textOf);

function checkNames(declared: readonly Declared[]): void {
  const seen = new Set<string>();
  for (const { name, path } of declared) {
    if (name === "time") throw new ModelError('"time" is the column of times; choose another name', { path });
    if (seen.has(name)) throw new ModelError(`the name ${name} is used twice`, { path });
    if (path[0] !== "by" && !/^[^(),\s]([^(),]*[^(),\s])?$/.test(name)) {
      throw new ModelError(`"${name}" must be a plain name, without brackets or commas; terms add the time`, { path });
    }
    seen.add(name);
  }
}

export function shapeOf(
  model: SeriesModel,
  variables: readonly (Declared & { readonly inputs: readonly Edge[] })[],
  measured: boolean,
): Shape {
  const [by, inputs] = [namesOf(model.by), namesOf(model.inputs)];
  const derived = new Map(Object.entries(model.derived ?? {}).map(([name, weights]) => [textOf(name), weights]));
  checkNames([
    ...variables,
    ...inputs.map((name, i) => ({ name, path: ["inputs", i] })),
    ...by.map((name, i) => ({ name, path: ["by", i] })),
    ...[...derived.keys()].map((name) => ({ name, path: ["derived", name] })),
  ]);
  const clock = clockOf(model.time, model.kind === "dynamic-network");
  return {
    variables: variables.map(({ name }) => name),
    inputs,
    needs: variables.map((variable) => variable.inputs.map(({ from }) => from)),
    by,
    clock,
    derived,
    measured,
    dropsIncomplete: model.data?.incomplete === "drop",
    ignoredColumns: namesOf(model.data?.ignore),
    columns: [
      ...by.map((name): ColumnSpec => ({ name, role: "argument", type: "text" })),
      { name: "time", role: "argument", type: clock.dates ? "date" : "number" },
      ...variables.map(({ name }): ColumnSpec => ({ name, role: "variable", type: "number" })),
      ...inputs.map((name): ColumnSpec => ({ name, role: "input", type: "number" })),
    ],
  };
}
