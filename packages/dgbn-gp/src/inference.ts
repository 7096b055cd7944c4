import { EvidenceError, ImpossibleEvidenceError, type LiftpgmError } from "@liftpgm/core";
import { type DenseMemo, DenseSolver } from "./dense/dense-solver";
import type { Timeline } from "./evidence/timeline";
import { KalmanSolver } from "./kalman/kalman-solver";
import type { DenseForm, Prior } from "./model/prior";
import { checkCost, type Demand, type Method, methodFor } from "./plan";
import type { Placed } from "./query/placement";
import { EventFault, type Events, NO_TASK, type Sampling, type Solver, spansOf, type Task } from "./solver";

export function faultError(
  { fault }: Pick<EventFault, "fault">,
  term: string,
  place?: LiftpgmError["place"],
): LiftpgmError {
  if (fault === "contradiction") {
    return new ImpossibleEvidenceError(
      `${term} contradicts the model and the evidence before it, which determine it without noise`,
      place,
    );
  }
  const reason =
    fault === "overflow"
      ? `the distribution of ${term} overflows a double; a weight beyond ±1 grows without bound`
      : `the observations before ${term} determine it to within rounding, so the kernel matrix can't be factored; give the process more noise`;
  return new EvidenceError(reason, place);
}

/** A prior with its evidence, and the solver that suits them. */
export class Inference {
  readonly method: Method;
  readonly events: Events;
  private readonly memo?: DenseMemo;
  private known?: number;

  /** `keep` holds on to work that later queries can use. */
  constructor(
    readonly prior: Prior,
    readonly timeline: Timeline,
    readonly maxCost: number,
    keep: boolean,
  ) {
    this.events = timeline.eventsUnder(prior);
    this.method = methodFor(prior, timeline);
    if (keep && timeline.names.keys.length === 1) this.memo = {};
  }

  get logLikelihood(): number {
    if (this.known === undefined) {
      this.check({ answers: 0 });
      this.solve({ events: this.events, original: (event) => event }, NO_TASK);
    }
    return this.known as number;
  }

  check(demand: Demand): void {
    checkCost(this.method, this.prior, this.timeline, demand, this.maxCost);
  }

  /** Answers a task. The first goes through every series, so that no answer rests on impossible evidence. */
  solve(placed: Pick<Placed, "events" | "original">, task: Task): void {
    const solver = this.solverFor(placed.events, task);
    let logLikelihood = 0;
    try {
      for (const span of spansOf(placed.events, task)) {
        if (this.known === undefined || span.first < span.end) logLikelihood += solver.solve(span);
      }
    } catch (error) {
      if (!(error instanceof EventFault)) throw error;
      const event = placed.original(error.event);
      throw faultError(error, this.timeline.termOf(event), this.timeline.placeOf(event));
    }
    this.known ??= logLikelihood;
  }

  /** Draws for a task that has been solved. */
  sample(events: Events, task: Task, sampling: Sampling): void {
    const solver = this.solverFor(events, task);
    for (const span of spansOf(events, task)) if (span.first < span.end) solver.sample(span, sampling);
  }

  private solverFor(events: Events, task: Task): Solver {
    const { system, kernel, channels } = this.prior;
    if (system && this.method === "kalman") return new KalmanSolver({ system, channels, events, task });
    return new DenseSolver(kernel as DenseForm, channels[0], events, task, this.memo);
  }
}
