import type { FitResult } from "@liftpgm/core";
import type { Candidate } from "@liftpgm/gmm-approx";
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
export function* fitText(
  result: FitResult<unknown> & { readonly candidates?: readonly Candidate[] },
): Generator<string> {
  const { estimates, logLikelihood, aic, bic, converged, iterations, candidates = [] } = result;
  if (estimates.length > 0) {
    yield* tableText(fitTable(result));
    yield "\n";
  }
  if (candidates.length > 1) {
    const rows = candidates.map((tried) => [tried.components, formatLog(tried.logLikelihood), formatLog(tried.bic)]);
    yield* tableText({ header: ["components", "log-likelihood", "BIC"], rows });
    yield "\n";
  }
  yield `log-likelihood: ${formatLog(logLikelihood)}, AIC: ${formatLog(aic)}, BIC: ${formatLog(bic)}\n`;
  yield converged ? "converged\n" : `NOT converged after ${iterations} iterations\n`;
}
