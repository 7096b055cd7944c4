export { type ReadEvidence, readEvidence } from "./evidence";
export { convertModel, evidenceText, MODEL_FORMATS, type ModelFormat, writeModel } from "./jobs/convert";
export { explainQuery } from "./jobs/explain";
export { fitModel } from "./jobs/fit";
export { type Job, type JobInput, openJob } from "./jobs/job";
export {
  type AnswerList,
  type AnswersResult,
  answerQuery,
  type ExplanationResult,
  type QueryResult,
  type Question,
  type RowsResult,
} from "./jobs/query";
export { sampleQuery } from "./jobs/sample";
export { readTerms } from "./jobs/terms";
export { modelJsonSchema } from "./json-schema";
export { checkFileSize, LIMITS } from "./limits";
export { type AnyModel, type LoadedModel, loadModel } from "./model";
export { formatNumber, printable, tableText } from "./output/aligned";
export { tableCsv } from "./output/csv";
export { fitTable, fitText } from "./output/fit";
export { type GraphLanguage, graphText } from "./output/graph";
export { dataJson, resultJson, tableJson } from "./output/json";
export { modelText } from "./output/model";
export { planText } from "./output/plan";
export type { OutputOptions } from "./output/summary";
export type { Cell, Table } from "./output/table";
export { resultText } from "./output/text";
export { resultTable } from "./output/tidy";
export type { ReadTable } from "./tables/table";
export { decodeFile, extensionOf, type TextFile } from "./text";
