import type { Job } from "../../harness/job";
import { gmmEpsilon, gmmPruning, gmmSelection } from "./chapter";
import { gmmCommand } from "./command";
import { gmmEm, gmmQuery, gmmRowsOverlapping, gmmRowsSeparated } from "./peers";

export const mixtureJobs: readonly Job[] = [
  gmmSelection,
  gmmPruning,
  gmmEpsilon,
  gmmQuery,
  gmmRowsSeparated,
  gmmRowsOverlapping,
  gmmEm,
  gmmCommand,
];
