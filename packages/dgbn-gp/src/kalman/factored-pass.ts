import { type Channel, EventFault, type Events, type Span, type Task } from "../solver";
import { flushedDot } from "../state-space/factor";
import type { Move } from "../state-space/move";
import type { System } from "../state-space/system";
import { FactoredFilter } from "./factored-filter";
import { Reversal } from "./reversal";

/** What every pass over the events works from. */
export interface Problem {
  readonly system: System;
  readonly channels: readonly Channel[];
  readonly events: Events;
  readonly task: Task;
}

/** The numbers of filtered states that are held at once. Earlier ones are computed again from checkpoints. */
const STORE_LENGTH = 2 ** 21;

/** The factored filter, forwards and back, over the first events of one series at a time. */
export class FactoredPass {
  readonly filter: FactoredFilter;
  /** The filter has taken in the events before this one. */
  reached = 0;
  logLikelihood = 0;
  private span!: Span;
  private request = 0;
  private readonly chunk: number;
  private checkpoints: Float64Array[] = [];
  private store = new Float64Array(0);
  private reversal?: Reversal;

  constructor(private readonly problem: Problem) {
    this.filter = new FactoredFilter(problem.system.size);
    this.chunk = Math.max(64, Math.floor(STORE_LENGTH / this.filter.stateLength));
  }

  begin(span: Span): void {
    this.span = span;
    this.reached = span.from;
    this.request = span.first;
    this.logLikelihood = 0;
    this.checkpoints = [];
  }

  /** Filters up to the event `to`, and answers the requests on the way if they are filtered. */
  advance(to: number): void {
    const { filter, span, chunk } = this;
    const { task } = this.problem;
    for (; this.reached < to; this.reached++) {
      const event = this.reached;
      if (event > span.from && (event - span.from) % chunk === 0 && span.first < span.end) {
        const checkpoint = new Float64Array(filter.stateLength);
        filter.save(checkpoint, 0);
        this.checkpoints.push(checkpoint);
      }
      this.logLikelihood += this.takeIn(event);
      while (task.filtered && this.request < span.end && task.events[this.request] === event) {
        this.answer(this.request++);
      }
    }
  }

  /**
   * Goes back from the last event reached to the first request. At each call `filter` holds the filtered state that
   * the call is about: that of the request's event, or the one that `back` leads to over `move`.
   */
  rewind(
    onRequest: (request: number) => void,
    onMove: (back: Move, move: Move | undefined, reversal: Reversal) => void,
  ): void {
    const { filter, span, reached } = this;
    const { system, task, events, channels } = this.problem;
    const { steps, values } = events;
    this.reversal ??= new Reversal(filter.size);
    let request = span.first - 1;
    while (request + 1 < span.end && task.events[request + 1] < reached) request++;
    for (let event = reached - 1, stored = reached; request >= span.first; event--) {
      const next = event + 1;
      if (next < reached) {
        if (event < stored) stored = this.storeChunkUpTo(event);
        filter.restore(this.store, (event - stored) * filter.stateLength);
        const move = steps[next] > steps[event] ? system.move(steps[event], steps[next]) : undefined;
        onMove(this.reversal.of(filter, move, channels[events.channels[next]], values[next]), move, this.reversal);
      }
      while (request >= span.first && task.events[request] === event) onRequest(request--);
    }
  }

  /** Writes a signal's loading on the coordinates u of the filtered state m + L u. */
  loadingOf(request: number, out: Float64Array): Float64Array {
    const { size, columns } = this.filter.covariance;
    const { loading } = this.problem.channels[this.problem.task.channels[request]];
    for (let j = 0; j < size; j++) out[j] = flushedDot(loading, j, columns, j * (size + 1), size, size - j);
    return out;
  }

  /** Filters again from the checkpoint before `last`, storing each state. Returns the first event stored. */
  private storeChunkUpTo(last: number): number {
    const { filter } = this;
    const index = Math.floor((last - this.span.from) / this.chunk);
    const first = this.span.from + index * this.chunk;
    const length = (last - first + 1) * filter.stateLength;
    if (this.store.length < length) this.store = new Float64Array(length);
    if (index > 0) filter.restore(this.checkpoints[index - 1], 0);
    for (let event = first; event <= last; event++) {
      this.takeIn(event);
      filter.save(this.store, (event - first) * filter.stateLength);
    }
    return first;
  }

  private takeIn(event: number): number {
    const { system, channels, events } = this.problem;
    const { steps, values } = events;
    if (event === this.span.from) this.filter.reset(system.prior(steps[event]));
    else if (steps[event] > steps[event - 1]) this.filter.predict(system.move(steps[event - 1], steps[event]));
    if (Number.isNaN(values[event])) return 0;
    const logDensity = this.filter.observe(channels[events.channels[event]], values[event]);
    if (logDensity === undefined) throw new EventFault(event, "contradiction");
    if (!Number.isFinite(logDensity)) throw new EventFault(event, "overflow");
    return logDensity;
  }

  private answer(request: number): void {
    const { task, channels } = this.problem;
    const { loading } = channels[task.channels[request]];
    task.means[task.slots[request]] = this.filter.meanAlong(loading);
    task.variances[task.slots[request]] = this.filter.varianceAlong(loading);
  }
}
