import type { Job } from "../../harness/job";

export const seriesJobs: readonly Job[] = [];
