import type { Job } from "../../harness/job";
import { experimentJobs, overlapJob } from "./experiments";
import { crossedVariancesJob, fitJobs } from "./fits";
import { populationJob, rowsJob } from "./scaling";

export const gaussianJobs: readonly Job[] = [
  ...experimentJobs,
  overlapJob,
  populationJob,
  rowsJob,
  ...fitJobs,
  crossedVariancesJob,
];
