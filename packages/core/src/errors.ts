/** Where in the user's input a fault lies. */
export interface Place {
  /** A file's name, or an option such as `--set`. */
  readonly source?: string;
  readonly line?: number;
  readonly column?: number;
  /** A table's row, counted from 1, where there is no file to give a line. */
  readonly row?: number;
  /** The keys that lead to the fault inside a model. */
  readonly path?: Path;
}

export type Path = readonly (string | number)[];

/** `["factors", 1, "table"]` as `factors[1].table`. */
export function formatPath(path: Path): string {
  return path.map((key, i) => (typeof key === "number" ? `[${key}]` : i === 0 ? key : `.${key}`)).join("");
}

export function formatPlace({ source, line, column, row, path }: Place): string {
  return [source, line && `line ${line}`, column && `column ${column}`, row && `row ${row}`, path && formatPath(path)]
    .filter(Boolean)
    .join(", ");
}

/** Bad input or a refused job. Any other error is a fault in liftpgm. */
export class LiftpgmError extends Error {
  override readonly name: string = "LiftpgmError";
  constructor(
    readonly reason: string,
    readonly place: Place = {},
  ) {
    super([formatPlace(place), reason].filter(Boolean).join(": "));
  }
}

/** The model is malformed. `place.path` leads to the key. */
export class ModelError extends LiftpgmError {
  override readonly name: string = "ModelError";
}

/** The evidence is malformed, or doesn't suit the model. */
export class EvidenceError extends LiftpgmError {
  override readonly name: string = "EvidenceError";
}

/** The evidence has probability 0, or contradicts a relation without noise. */
export class ImpossibleEvidenceError extends EvidenceError {
  override readonly name: string = "ImpossibleEvidenceError";
}

/** A queried term or an option is malformed, or has no answer. */
export class QueryError extends LiftpgmError {
  override readonly name: string = "QueryError";
}

/** The job was refused before it began. `estimate` and `limit` are in the unit that the message names. */
export class TooCostlyError extends LiftpgmError {
  override readonly name: string = "TooCostlyError";
  constructor(
    reason: string,
    readonly estimate: number,
    readonly limit: number,
    place: Place = {},
  ) {
    super(reason, place);
  }
}
