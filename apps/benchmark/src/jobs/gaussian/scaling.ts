import { gaussianNetwork } from "@liftpgm/gbn-lifted";
import { GROUPED_TEMPLATE, groupedData } from "@liftpgm/reference/gaussian-data";
import { agree } from "../../harness/agreement";
import { timeCommand } from "../../harness/command";
import type { Job, JobContext } from "../../harness/job";
import { type Timing, time } from "../../harness/timing";
import { writeInputs } from "./files";
import { timeWarm } from "./warm";

export const populationJob: Job = {
  name: "gbn-population",
  work: "one query on 1e9 members, all of them observed, with a total over them",
  baseline: "1.5 × our time at 10 members",
  target: 1,
  sizeLabel: "members",
  run(context: JobContext): void {
    let smallest: Timing | undefined;
    for (const size of [10, 1e3, 1e6, 1e9]) {
      const variables = {
        Level: { mean: 5, variance: 100 },
        "Own(P)": { intercept: 0, variance: 2, parents: { Level: 1 } },
        "Reading(P)": { intercept: 0, variance: 1, parents: { Own: 1 } },
        Total: { intercept: 0, variance: 0, parents: { Own: 1 } },
      };
      const work = (): number => {
        const network = gaussianNetwork({ kind: "gaussian-network", version: 1, domains: { P: size }, variables });
        return network.condition({ "Reading(*)": 7, "Reading(ann)": 12 }).marginal("Total").mean;
      };
      const ours = smallest ? time(work) : timeWarm(work);
      const readings = 7 * size + 5;
      const level = (5 / 100 + readings / 3) / (1 / 100 + size / 3);
      const agreement = agree(ours.value, (size * level + 2 * readings) / 3);
      context.record({
        label: `${size.toExponential()} members`,
        size,
        ours,
        baseline: size === 1e9 ? smallest : undefined,
        allowance: 1.5,
        agreement,
      });
      smallest ??= ours;
    }
  },
};

const GROUP_SIZE = 8;

export const rowsJob: Job = {
  name: "gbn-rows",
  work: "command: one group's posterior from 1e7 rows (1e6 at quick sizes)",
  baseline: "12 × our time at a tenth of the rows",
  target: 1,
  memoryLimit: 1e9,
  sizeLabel: "rows",
  run(context: JobContext): void {
    const variables = {
      "level(Group)": { variance: 4 },
      "y(Group,Row)": { intercept: 50, variance: 9, parents: { level: 1 } },
    };
    let tenth: Timing | undefined;
    for (const size of context.full ? [1e6, 1e7] : [1e5, 1e6]) {
      const columns = groupedData(context.seed, size / GROUP_SIZE, GROUP_SIZE);
      const ours = timeCommand(context, [
        "query",
        ...writeInputs(context, { ...GROUPED_TEMPLATE, variables }, columns),
        "--query",
        "level(0)",
      ]);
      const excess = [...columns.y.subarray(0, GROUP_SIZE)].reduce((sum, y) => sum + y - 50, 0);
      const agreement = agree(JSON.parse(ours.output()).answers[0].mean, excess / (GROUP_SIZE + 9 / 4));
      context.record({ label: `${size.toExponential()} rows`, size, ours, baseline: tenth, allowance: 12, agreement });
      tenth = ours;
    }
  },
};
