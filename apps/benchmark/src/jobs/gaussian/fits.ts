import { type FitResult, formatCount } from "@liftpgm/core";
import { type GaussianNetworkModel, gaussianNetwork } from "@liftpgm/gbn-lifted";
import {
  type Columns,
  CROSSED_TEMPLATE,
  crossedData,
  GROUPED_TEMPLATE,
  groupedData,
  SLOPE_TEMPLATE,
  slopeData,
} from "@liftpgm/reference/gaussian-data";
import { agree } from "../../harness/agreement";
import { timeCommand } from "../../harness/command";
import type { Job, JobContext } from "../../harness/job";
import { runPeer } from "../../harness/peers";
import { type Timing, time } from "../../harness/timing";
import { DATA_FILE, writeInputs } from "./files";

const CROSSED_FORMULA = "y ~ 1 + (1 | Student) + (1 | Lecturer)";

const crossed = ({ seed, full }: JobContext): Columns =>
  full ? crossedData(seed, 73_000, 3000, 1100) : crossedData(seed, 15_000, 1000, 400);

function compareFit(
  context: JobContext,
  template: GaussianNetworkModel,
  formula: string,
  columns: Columns,
  variant = "",
): void {
  const ours = timeCommand(context, ["fit", ...writeInputs(context, template, columns)]);
  const peer = runPeer<{ timing: Timing; logLikelihood: number; residual: number }>(context, "gaussian.R", "fit", {
    file: DATA_FILE,
    formula,
  });
  const { logLikelihood, estimates, iterations }: FitResult<unknown> = JSON.parse(ours.output());
  const residual = estimates.find(({ name }) => /^variables\.y.*variance$/.test(name))?.value as number;
  // The peer's optimiser stops further from the maximum than ours does.
  agree(residual, peer.residual, 1e-3);
  context.record({
    label: `${formatCount(columns.y.length)} rows${variant}`,
    ours,
    baseline: peer.timing,
    facts: { iterations },
    agreement: agree(logLikelihood, peer.logLikelihood, 1e-7),
  });
}

const AGAINST_LME4 = { baseline: "lme4", peers: ["lme4"] } as const;

export const fitJobs: readonly Job[] = [
  {
    ...AGAINST_LME4,
    name: "fit-groups",
    work: "command: ML fit of 125,000 groups of 8",
    target: 5,
    run: (context) =>
      compareFit(
        context,
        GROUPED_TEMPLATE,
        "y ~ 1 + (1 | Group)",
        groupedData(context.seed, context.full ? 125_000 : 30_000, 8),
      ),
  },
  {
    ...AGAINST_LME4,
    name: "fit-crossed",
    work: "command: ML fit of 73,000 rows over 3,000 × 1,100 members",
    target: 2,
    run: (context) => compareFit(context, CROSSED_TEMPLATE, CROSSED_FORMULA, crossed(context)),
  },
  {
    ...AGAINST_LME4,
    name: "fit-slopes",
    work: "command: ML fit of correlated intercepts and slopes, 20,000 groups of 10",
    target: 3,
    run(context: JobContext): void {
      for (const design of context.full ? (["shared", "own"] as const) : (["shared"] as const)) {
        const columns = slopeData(context.seed, context.full ? 20_000 : 5000, 10, design);
        compareFit(
          context,
          SLOPE_TEMPLATE,
          "y ~ x + (x | Group)",
          columns,
          design === "own" ? ", each group at its own times" : ", all groups at the same times",
        );
      }
    },
  },
];

interface PeerVariances {
  readonly timing: Timing;
  readonly intercept: number;
  readonly variances: Record<"Student" | "Lecturer" | "y", number>;
  readonly members: Record<string, string[]>;
  readonly conditional: Record<string, number[]>;
}

export const crossedVariancesJob: Job = {
  ...AGAINST_LME4,
  name: "fit-crossed-variances",
  work: "all conditional variances of the crossed model, from its rows and its fitted variances",
  target: 10,
  run(context: JobContext): void {
    const columns = crossed(context);
    writeInputs(context, CROSSED_TEMPLATE, columns);
    const peer = runPeer<PeerVariances>(context, "gaussian.R", "variances", {
      file: DATA_FILE,
      formula: CROSSED_FORMULA,
    });
    const variables = {
      "leniency(Student)": { variance: peer.variances.Student },
      "skill(Lecturer)": { variance: peer.variances.Lecturer },
      "y(Student,Lecturer)": {
        intercept: peer.intercept,
        variance: peer.variances.y,
        parents: { leniency: 1, skill: 1 },
      },
    };
    const network = gaussianNetwork({ ...CROSSED_TEMPLATE, domains: peer.members, variables });
    const ours = time(() => network.condition({ columns }).moments(["leniency(*)", "skill(*)"]).variances);
    context.record({
      label: `${formatCount(ours.value.length)} members`,
      ours,
      baseline: peer.timing,
      agreement: agree(ours.value, [...peer.conditional.Student, ...peer.conditional.Lecturer]),
    });
  },
};
