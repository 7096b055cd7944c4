import type { Sampling, Solver, Span } from "../solver";
import type { Gaussian } from "../state-space/move";
import { CrossCovariances } from "./cross-covariances";
import { FactoredPass, type Problem } from "./factored-pass";
import { FactoredSmoother } from "./factored-smoother";
import { layoutOf } from "./layout";
import { PairFilter, PairSmoother } from "./pair";
import { samplePaths } from "./paths";
import { FINISHED, PlainFilter } from "./plain-filter";
import { PlainSmoother } from "./plain-smoother";
import { ScalarPass } from "./scalar-pass";

/**
 * `scalar` and `factored` are accurate by construction. `guarded` is factored for the first events, while a vague prior
 * wears off, and plain after them; wherever the plain passes would lose digits, the factored head is made longer.
 */
export type Arithmetic = "scalar" | "guarded" | "factored";

/** Below this many events in all, preparing the plain passes costs more than they save. */
const FEW_EVENTS = 48;

export function arithmeticFor(states: number, events: number): Arithmetic {
  return events < FEW_EVENTS ? "factored" : states === 1 ? "scalar" : "guarded";
}

function plainPasses(problem: Problem): { filter: PlainFilter; smoother: PlainSmoother } {
  const layout = layoutOf(problem.system, problem.events.steps.length, true);
  const pair = layout.size === 2 && !problem.task.joint;
  const filter = new (pair ? PairFilter : PlainFilter)(problem, layout);
  return { filter, smoother: new (pair ? PairSmoother : PlainSmoother)(problem, filter) };
}

export class KalmanSolver implements Solver {
  /** How many events so far the factored filter has had to take. */
  factoredEvents = 0;
  private readonly factored: FactoredPass;
  private readonly scalar?: ScalarPass;
  private smoother?: FactoredSmoother;
  private plain?: ReturnType<typeof plainPasses>;

  constructor(
    private readonly problem: Problem,
    private readonly arithmetic: Arithmetic = arithmeticFor(problem.system.size, problem.events.steps.length),
  ) {
    this.factored = new FactoredPass(problem);
    if (arithmetic === "scalar" && !problem.task.joint) this.scalar = new ScalarPass(problem);
  }

  solve(span: Span): number {
    if (span.from === span.to) return 0;
    const scalar = this.scalar?.solve(span) ?? Number.NaN;
    if (Number.isFinite(scalar)) return scalar;
    const { factored } = this;
    const { task, system } = this.problem;
    const smoothing = span.first < span.end && !task.filtered;
    const events = span.to - span.from;
    // A failure on the way back costs both passes, so smoothing buys a head that is cheap beside them.
    let head =
      this.arithmetic !== "factored" ? span.from + (smoothing ? Math.floor(events / (100 * system.size)) : 0) : span.to;
    factored.begin(span);
    for (;;) {
      factored.advance(head);
      const outcome = head === span.to ? FINISHED : this.solveTail(span, head, smoothing);
      if (outcome === FINISHED) break;
      head = Math.min(span.to, Math.max(outcome + 1, 2 * head - span.from));
    }
    this.factoredEvents += head - span.from;
    if (this.plain && head < span.to) return factored.logLikelihood + this.plain.filter.logLikelihood;
    if (smoothing) this.smoothHead(undefined, task.joint && new CrossCovariances(task.joint));
    return factored.logLikelihood;
  }

  sample(span: Span, sampling: Sampling): void {
    samplePaths(this.problem, this.factored, span, sampling);
  }

  private smoothHead(last: Gaussian | undefined, cross: CrossCovariances | undefined): void {
    this.smoother ??= new FactoredSmoother(this.problem, this.factored);
    this.smoother.run(last, cross);
  }

  /** Finishes the span with the plain passes from `head` on, or returns the event at which they gave up. */
  private solveTail(span: Span, head: number, smoothing: boolean, cross?: CrossCovariances): number {
    const { factored } = this;
    this.plain ??= plainPasses(this.problem);
    const { filter, smoother } = this.plain;
    const { task, system, events } = this.problem;
    const state: Gaussian = head === span.from ? system.prior(events.steps[head]) : factored.filter;
    const waryUntil = smoothing ? span.from + 4 * system.size + Math.floor((span.to - span.from) / 32) : 0;
    let outcome = filter.run(span, head, state, waryUntil);
    if (outcome !== FINISHED || !smoothing) return outcome;
    outcome = smoother.run(span, cross);
    if (outcome !== FINISHED) return outcome;
    const headIsAsked = task.events[span.first] < head;
    const last = headIsAsked ? smoother.coordinatesAtStart(state.covariance, cross) : undefined;
    if (headIsAsked && !last) return head;
    // Covariances add up over the series, so they are gathered only by passes that are known to finish.
    if (task.joint && !cross) return this.solveTail(span, head, smoothing, new CrossCovariances(task.joint));
    if (last) this.smoothHead(last, cross);
    return FINISHED;
  }
}
