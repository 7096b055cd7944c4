import { getSystemErrorMap } from "node:util";
import { LiftpgmError } from "@liftpgm/core";

/** A failure of the system's as one for the user. Any other error is returned as it is. */
export function fileError(error: unknown, action: "read" | "written", source: string): unknown {
  const description = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return description ? new LiftpgmError(`can't be ${action}: ${description}`, { source }) : error;
}
