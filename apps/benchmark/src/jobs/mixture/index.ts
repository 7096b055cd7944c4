import type { Job } from "../../harness/job";

export const mixtureJobs: readonly Job[] = [];
