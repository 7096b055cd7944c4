export type { Answer, ColumnSpec, Evidence, EvidenceTable } from "@liftpgm/core";
export { LiftpgmError, QueryError } from "@liftpgm/core";
export type { Result } from "./groups";
export { type PlotOptions, plotHtml, plotSvg } from "./plot";
