import type { Job } from "../harness/job";
import { discreteJobs } from "./discrete";
import { gaussianJobs } from "./gaussian";
import { ioJobs } from "./io";
import { linalgJobs } from "./linalg";
import { mixtureJobs } from "./mixture";
import { seriesJobs } from "./series";

export const jobs: readonly Job[] = [
  ...linalgJobs,
  ...gaussianJobs,
  ...discreteJobs,
  ...seriesJobs,
  ...mixtureJobs,
  ...ioJobs,
];
