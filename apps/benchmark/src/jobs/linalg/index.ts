import type { Job } from "../../harness/job";

export const linalgJobs: readonly Job[] = [];
