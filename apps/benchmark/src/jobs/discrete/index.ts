import type { Job } from "../../harness/job";

export const discreteJobs: readonly Job[] = [];
