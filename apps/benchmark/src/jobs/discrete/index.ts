import type { Job } from "../../harness/job";
import { groundJob, groundJsJob } from "./networks";
import { scalingJobs } from "./scaling";
import { evaluationJob, switchingJob } from "./switching";

export const discreteJobs: readonly Job[] = [evaluationJob, switchingJob, ...scalingJobs, groundJob, groundJsJob];
