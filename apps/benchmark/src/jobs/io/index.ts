import type { Job } from "../../harness/job";
import { readCsv, readDocuments } from "./read-evidence";
import { readModels } from "./read-models";
import { startUp } from "./start-up";
import { writeCsv, writeFormats } from "./write";

export const ioJobs: readonly Job[] = [startUp, readCsv, readDocuments, readModels, writeCsv, writeFormats];
