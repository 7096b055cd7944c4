export * from "./answers";
export * from "./buckets";
export * from "./draws";
export * from "./engine";
export * from "./errors";
export * from "./evidence";
export * from "./fit";
export * from "./fit-warnings";
export * from "./names";
export * from "./normal";
export * from "./numbers";
export * from "./options";
export * from "./order";
export * from "./plain-variables";
export * from "./population/cells";
export * from "./population/declarations";
export * from "./population/domain";
export {
  ANY,
  type Batch,
  conflictError,
  type Default,
  filterBatch,
  joinBatches,
  Observations,
} from "./population/observations";
export { Population } from "./population/population";
export type { MemberTable } from "./population/read-table";
export * from "./population/selection";
export * from "./population/tuples";
export * from "./random";
export * from "./schema";
export * from "./table";
export * from "./terms";
