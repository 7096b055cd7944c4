// One job in a process of its own, so that its peak memory and the compiler's state owe nothing to another job.
import type { Part } from "./harness/job";
import { jobs } from "./jobs";

const { name, seed, full, scratch } = JSON.parse(process.argv[2]);

/** A timing may carry its answer, which is of no use to the parent. */
const withoutAnswers = (key: string, value: unknown): unknown =>
  key === "value" || key === "outputFile" ? undefined : value;
const record = (part: Part): void => void process.send?.(JSON.stringify(part, withoutAnswers));

await jobs.find((job) => job.name === name)?.run({ seed, full, scratch, record });
