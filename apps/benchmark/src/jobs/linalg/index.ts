import type { Job } from "../../harness/job";
import { denseKernels } from "./dense-kernels";

export const linalgJobs: readonly Job[] = [denseKernels];
