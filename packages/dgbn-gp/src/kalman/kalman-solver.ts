import type { Sampling, Solver, Span } from "../solver";
import type { Gaussian } from "../state-space/move";
import { CrossCovariances } from "./cross-covariances";
import { FactoredPass, type Problem } from "./factored-pass";
import { FactoredSmoother } from "./factored-smoother";
import { type Layout, layoutOf } from "./layout";
import * as general from "./loops/general";
import * as pair from "./loops/pair";
import * as quad from "./loops/quad";
import * as scalar from "./loops/scalar";
import { MoveTable } from "./move-table";
import { samplePaths } from "./paths";
import { PlainFilter } from "./plain-filter";
import { PlainSmoother } from "./plain-smoother";
import { FINISHED, type Loops, roomFor } from "./room";

/**
 * `scalar` and `factored` are accurate by construction. `guarded` is factored for the first events, while a vague prior
 * wears off, and plain after them; wherever the plain passes would lose digits, the factored head is made longer.
 */
export type Arithmetic = "scalar" | "guarded" | "factored";

/** Below this many events in all, preparing the plain passes costs more than they save. */
const FEW_EVENTS = 48;
const LONGEST_FIRST_HEAD = 500;
/** With more states, the plain passes would not fit in the kernel's memory. */
const MOST_STATES = 2500;

export function arithmeticFor(states: number, events: number): Arithmetic {
  return events < FEW_EVENTS || states > MOST_STATES ? "factored" : states === 1 ? "scalar" : "guarded";
}

function loopsFor({ size, paired }: Layout, joint: boolean): Loops {
  if (size === 1) return scalar;
  if (size === 2 && !joint) return pair;
  return size === 4 && paired ? { filter: quad.filter, smooth: general.smooth } : general;
}

/** Unless `even`, there must be one state. */
function plainPasses(problem: Problem, even: boolean): { filter: PlainFilter; smoother: PlainSmoother } {
  const { system, events, task } = problem;
  const layout = layoutOf(problem, even);
  const loops = loopsFor(layout, task.joint !== undefined);
  const smooths = task.events.length > 0 && !task.filtered;
  const room = roomFor(problem, layout, loops === general || (smooths && loops.smooth === general.smooth));
  const table = new MoveTable(layout, system.homogeneous, events.steps, room.moves, room.moveAt);
  const filter = new PlainFilter(problem, layout, table, room, loops);
  return { filter, smoother: new PlainSmoother(layout, table, room, loops, filter) };
}

export class KalmanSolver implements Solver {
  /** How many events so far the factored filter has had to take. */
  factoredEvents = 0;
  private readonly factored: FactoredPass;
  private readonly scalar?: ReturnType<typeof plainPasses>;
  /** The head of the last series, if it was short. The next is likely to need as much. */
  private usualHead = 0;
  private smoother?: FactoredSmoother;
  private plain?: ReturnType<typeof plainPasses>;

  constructor(
    private readonly problem: Problem,
    private readonly arithmetic: Arithmetic = arithmeticFor(problem.system.size, problem.events.steps.length),
  ) {
    this.factored = new FactoredPass(problem);
    if (arithmetic === "scalar" && !problem.task.joint) this.scalar = plainPasses(problem, false);
  }

  solve(span: Span): number {
    if (span.from === span.to) return 0;
    if (this.scalar) {
      const { filter, smoother } = this.scalar;
      if (filter.run(span, span.from, this.priorOf(span), 0) === FINISHED && smoother.run(span) === FINISHED)
        return filter.logLikelihood;
    }
    const { factored } = this;
    const { task, system } = this.problem;
    const smoothing = span.first < span.end && !task.filtered;
    const events = span.to - span.from;
    // A failure on the way back costs both passes, so smoothing buys a head that is cheap beside them.
    const cheap = smoothing ? Math.min(LONGEST_FIRST_HEAD, Math.floor(events / (100 * system.size))) : 0;
    let head =
      this.arithmetic === "factored" ? span.to : Math.min(span.to, span.from + Math.max(cheap, this.usualHead));
    factored.begin(span);
    for (;;) {
      factored.advance(head);
      const outcome = head === span.to ? FINISHED : this.solveTail(span, head, smoothing);
      if (outcome === FINISHED) break;
      head = Math.min(span.to, Math.max(outcome + 1, 2 * head - span.from));
    }
    this.factoredEvents += head - span.from;
    if (head - span.from <= 4 * system.size) this.usualHead = head - span.from;
    if (this.plain && head < span.to) return factored.logLikelihood + this.plain.filter.logLikelihood;
    if (smoothing) this.smoothHead(undefined, task.joint && new CrossCovariances(task.joint));
    return factored.logLikelihood;
  }

  sample(span: Span, sampling: Sampling): void {
    samplePaths(this.problem, this.factored, span, sampling);
  }

  private priorOf({ from }: Span): Gaussian {
    return this.problem.system.prior(this.problem.events.steps[from]);
  }

  private smoothHead(last: Gaussian | undefined, cross: CrossCovariances | undefined): void {
    this.smoother ??= new FactoredSmoother(this.problem, this.factored);
    this.smoother.run(last, cross);
  }

  /** Finishes the span with the plain passes from `head` on, or returns the event at which they gave up. */
  private solveTail(span: Span, head: number, smoothing: boolean, cross?: CrossCovariances): number {
    const { factored } = this;
    this.plain ??= plainPasses(this.problem, true);
    const { filter, smoother } = this.plain;
    const { task, system } = this.problem;
    const waryUntil = smoothing ? span.from + 4 * system.size + Math.floor((span.to - span.from) / 32) : 0;
    let outcome = filter.run(span, head, head === span.from ? this.priorOf(span) : factored.filter, waryUntil);
    if (outcome !== FINISHED || !smoothing) return outcome;
    outcome = smoother.run(span, cross);
    if (outcome !== FINISHED) return outcome;
    const headIsAsked = task.events[span.first] < head;
    const last = headIsAsked ? smoother.coordinatesAtStart(factored.filter.covariance, cross) : undefined;
    if (headIsAsked && !last) return head;
    // Covariances add up over the series, so they are gathered only by passes that are known to finish.
    if (task.joint && !cross) return this.solveTail(span, head, smoothing, new CrossCovariances(task.joint));
    if (last) this.smoothHead(last, cross);
    return FINISHED;
  }
}
