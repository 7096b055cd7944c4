import { LiftpgmError, type Place } from "@liftpgm/core";

/** The error, with its class and fields, saying more than the engine that threw it could know. */
export function amended(error: LiftpgmError, reason: string, place: Place): LiftpgmError {
  return Object.assign(error, { reason, place, message: new LiftpgmError(reason, place).message });
}
