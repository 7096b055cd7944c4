import type { Job } from "../../harness/job";

export const gaussianJobs: readonly Job[] = [];
