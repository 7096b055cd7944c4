import { type Channel, EventFault, type Events, type Span, type Task } from "../solver";
import { flushedDot } from "../state-space/factor";
import type { Gaussian, Move } from "../state-space/move";
import type { System } from "../state-space/system";
import type { CrossCovariances } from "./cross-covariances";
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

/** The factored filter and smoother over the first events of one series at a time. */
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
  private smoother?: { readonly state: FactoredFilter; readonly reversal: Reversal; readonly work: Float64Array };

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
        this.answer(filter, this.request++);
      }
    }
  }

  /** Answers the requests among the events reached, given the smoothed state at the last of them. */
  smooth(last: Gaussian, cross?: CrossCovariances): void {
    const { task, channels } = this.problem;
    const { state, work } = this.backwardTools();
    const { size } = state;
    state.reset(last);
    this.rewind(
      (request) => {
        this.answer(state, request, cross && work);
        const slot = task.slots[request];
        cross?.add(slot, task.variances[slot], channels[task.channels[request]].loading, work);
      },
      (back) => {
        state.predict(back);
        cross?.alter((vector) => {
          for (let i = 0; i < size; i++) work[i] = flushedDot(back.transition, i * size, vector, 0, 1, size);
          vector.set(work);
        });
      },
    );
  }

  /** Goes back from the last event reached to the first request, with the move back over each gap. It uses the filter up. */
  rewind(onRequest: (request: number) => void, onMove: (back: Move) => void): void {
    const { filter, span, reached } = this;
    const { system, task, events } = this.problem;
    const { reversal } = this.backwardTools();
    let request = span.first - 1;
    while (request + 1 < span.end && task.events[request + 1] < reached) request++;
    for (let event = reached - 1, stored = reached; request >= span.first; event--) {
      if (event + 1 < reached && events.steps[event + 1] > events.steps[event]) {
        if (event < stored) stored = this.storeChunkUpTo(event);
        filter.restore(this.store, (event - stored) * filter.stateLength);
        onMove(reversal.of(filter, system.move(events.steps[event], events.steps[event + 1])));
      }
      while (request >= span.first && task.events[request] === event) onRequest(request--);
    }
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

  private answer(state: FactoredFilter, request: number, product?: Float64Array): void {
    const { task, channels } = this.problem;
    const { loading } = channels[task.channels[request]];
    task.means[task.slots[request]] = state.meanAlong(loading);
    task.variances[task.slots[request]] = state.varianceAlong(loading, product);
  }

  private backwardTools(): NonNullable<FactoredPass["smoother"]> {
    const { size } = this.filter;
    this.smoother ??= { state: new FactoredFilter(size), reversal: new Reversal(size), work: new Float64Array(size) };
    return this.smoother;
  }
}
