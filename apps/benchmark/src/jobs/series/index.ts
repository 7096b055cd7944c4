import type { Job } from "../../harness/job";
import { seriesKernels } from "./chapter";
import { seriesCommand, seriesRows } from "./command";
import { seriesMany, seriesSeasonal } from "./components";
import { seriesJs } from "./javascript";
import { processJobs } from "./processes";
import { stateSpaceJobs } from "./state-space";

export const seriesJobs: readonly Job[] = [
  seriesKernels,
  ...stateSpaceJobs,
  seriesCommand,
  seriesRows,
  seriesJs,
  seriesSeasonal,
  seriesMany,
  ...processJobs,
];
