export { type ReadEvidence, readEvidence } from "./evidence";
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
export { LIMITS } from "./limits";
export { type AnyModel, type LoadedModel, loadModel } from "./model";
export { dataJson, resultJson } from "./output/json";
export { modelText } from "./output/model";
export type { ReadTable } from "./tables/table";
export { decodeFile, type TextFile } from "./text";
