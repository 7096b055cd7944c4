import type { FitResult } from "@liftpgm/core";
import { tableText } from "./aligned";
import type { Table } from "./table";
import { formatLog } from "./text";

export function fitTable({ estimates }: FitResult<unknown>): Table {
  return {
    header: ["parameter", "estimate", "standard error"],
    rows: estimates.map(({ name, value, standardError }) => [name, value, standardError ?? undefined]),
  };
}

/** The estimates and how good the fit is, for people. Its warnings are left to the caller. */
export function* fitText(result: FitResult<unknown>): Generator<string> {
  const { estimates, logLikelihood, aic, bic, converged, iterations } = result;
  if (estimates.length > 0) {
    yield* tableText(fitTable(result));
    yield "\n";
  }
  yield `log-likelihood: ${formatLog(logLikelihood)}, AIC: ${formatLog(aic)}, BIC: ${formatLog(bic)}\n`;
  yield converged ? "converged\n" : `NOT converged after ${iterations} iterations\n`;
}
