import type { Job } from "../../harness/job";

export const ioJobs: readonly Job[] = [];
