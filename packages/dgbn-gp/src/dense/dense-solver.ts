import { ascending, pick } from "@liftpgm/core";
import {
  cholesky,
  type Dense,
  dense,
  logDeterminant,
  multiplySymmetric,
  sampleGaussian,
  solveLower,
  withScratch,
  workspace,
} from "@liftpgm/linalg-kronecker";
import { indexAfter } from "../evidence/order";
import { logDensity } from "../kalman/log-density";
import type { DenseForm, KernelRow } from "../model/prior";
import {
  type Channel,
  EventFault,
  type Events,
  type Sampling,
  type Solver,
  type Span,
  type Sums,
  type Task,
} from "../solver";
import { FittedLine } from "./line";
import { type CovarianceFactor, lowRankFactor } from "./low-rank";

/** How many requests are solved for at once. */
const BATCH = 256;

/** The Cholesky factor L of one series' observations, with L⁻¹(y − mean). */
interface Factored {
  readonly steps: Float64Array;
  readonly factor: CovarianceFactor;
  readonly whitened: Dense;
  /** Room for a batch of right-hand sides, in the factor's memory. */
  readonly batch: Dense;
  readonly line?: FittedLine;
  readonly logLikelihood: number;
}

/** Holds the factor of a model with a single series from one query to the next. */
export interface DenseMemo {
  factored?: Factored;
}

/** Inference from the kernel matrix, in O(n³) for n observations of a series, or less where its rank is low. */
export class DenseSolver implements Solver {
  private readonly kernel: KernelRow;

  constructor(
    private readonly form: DenseForm,
    private readonly channel: Channel,
    private readonly events: Events,
    private readonly task: Task,
    private readonly memo?: DenseMemo,
  ) {
    this.kernel = form.row;
  }

  solve(span: Span): number {
    return this.withFactor(span, (factored) => {
      const { joint } = this.task;
      for (let first = span.first; first < span.end; first += BATCH)
        this.answer(factored, first, Math.min(span.end, first + BATCH));
      if (joint && span.first < span.end) {
        const { sums, covariance } = this.covarianceOf(factored, span, joint);
        for (const [i, a] of sums.entries())
          for (const [j, b] of sums.entries()) joint.covariance[a * joint.count + b] += covariance.get(i, j);
      }
      return factored.logLikelihood;
    });
  }

  sample(span: Span, sampling: Sampling): void {
    const { sums, covariance } = this.withFactor(span, (factored) => this.covarianceOf(factored, span, sampling));
    const { columns, random } = sampling;
    const draws = sampleGaussian({ mean: new Float64Array(sums.length), covariance }, columns[0].length, random.normal);
    for (const [j, sum] of sums.entries()) for (let i = 0; i < draws.rows; i++) columns[sum][i] += draws.get(i, j);
  }

  private withFactor<Result>({ from, to }: Span, use: (factored: Factored) => Result): Result {
    const { memo, events } = this;
    if (memo?.factored) return use(memo.factored);
    const observed = ascending(to - from)
      .map((k) => from + k)
      .filter((event) => !Number.isNaN(events.values[event]));
    const n = observed.length;
    const steps = pick(events.steps, observed);
    const lowRank = lowRankFactor(this.kernel, steps, this.channel.noise);
    const stored = lowRank ? 0 : n;
    const shapes = { matrix: [stored, stored], whitened: [n, 1], batch: [n, BATCH] } as const;
    const factorise = ({ matrix, whitened, batch }: Record<keyof typeof shapes, Dense>): Factored => {
      const factor = lowRank ?? this.fullFactor(observed, steps, matrix);
      for (let i = 0; i < n; i++) whitened.data[i] = events.values[observed[i]] - this.channel.offset;
      factor.whiten(whitened);
      const { lines } = this.form;
      const line =
        lines.length > 0 ? new FittedLine(lines, steps, factor, whitened, batch.block(0, 0, n, 2)) : undefined;
      const squares = whitened.data.reduce((sum, z) => sum + z * z, 0);
      const logLikelihood = (line?.logDensity ?? logDensity(n, 0, squares)) - factor.logDeterminant / 2;
      if (!Number.isFinite(logLikelihood)) throw new EventFault(observed[n - 1], "overflow");
      return { steps, factor, whitened, batch, line, logLikelihood };
    };
    if (!memo) return withScratch(shapes, (matrices) => use(factorise(matrices)));
    memo.factored = factorise(workspace(shapes));
    return use(memo.factored);
  }

  private fullFactor(observed: Int32Array, steps: Float64Array, matrix: Dense): CovarianceFactor {
    const n = observed.length;
    for (let i = 0; i < n; i++) {
      this.kernel(steps[i], steps, matrix.data.subarray(i * n, i * n + i + 1));
      matrix.data[i * n + i] += this.channel.noise;
      if (!Number.isFinite(matrix.data[i * n + i])) throw new EventFault(observed[i], "overflow");
    }
    const [lost] = cholesky(matrix).dependent;
    if (lost !== undefined) throw new EventFault(observed[lost], "singular");
    return { logDeterminant: logDeterminant(matrix), whiten: (columns) => solveLower(matrix, columns) };
  }

  private stepsOf(first: number, end: number): Float64Array {
    return pick(this.events.steps, this.task.events.subarray(first, end));
  }

  /** L⁻¹ K(observed, asked), in the room for a batch. */
  private whiten({ steps, factor, batch }: Factored, asked: Float64Array): Dense {
    for (let i = 0; i < steps.length; i++)
      this.kernel(steps[i], asked, batch.data.subarray(i * BATCH, i * BATCH + asked.length));
    const columns = batch.block(0, 0, steps.length, asked.length);
    factor.whiten(columns);
    return columns;
  }

  private answer(factored: Factored, first: number, end: number): void {
    const { slots, means, variances, filtered } = this.task;
    const { steps, whitened, line } = factored;
    const asked = this.stepsOf(first, end);
    const columns = this.whiten(factored, asked);
    const [shifts, explained, prior] = [asked.length, asked.length, 1].map((length) => new Float64Array(length));
    for (let i = 0; i < steps.length; i++) {
      // The factor's first rows are those of the earlier observations alone.
      const firstInformed = filtered ? asked.findLastIndex((step) => step < steps[i]) + 1 : 0;
      for (let j = firstInformed; j < asked.length; j++) {
        const entry = columns.data[i * BATCH + j];
        shifts[j] += entry * whitened.data[i];
        explained[j] += entry * entry;
      }
    }
    for (let j = 0; j < asked.length; j++) {
      this.kernel(asked[j], asked.subarray(j), prior);
      const seen = filtered ? indexAfter(steps, 0, steps.length, asked[j]) : steps.length;
      const added = line?.momentsAt(asked[j], columns.block(0, j, steps.length, 1), seen);
      means[slots[first + j]] = shifts[j] + (added?.mean ?? 0);
      variances[slots[first + j]] = prior[0] - explained[j] + (added?.variance ?? 0);
    }
  }

  /** The posterior covariance of the sums that the span's requests count towards. */
  private covarianceOf(factored: Factored, { first, end }: Span, all: Sums): { sums: number[]; covariance: Dense } {
    const slots = this.task.slots.subarray(first, end);
    const sums = [...new Set(slots.map((slot) => all.sums[slot]))];
    const positions = new Map(sums.map((sum, position) => [sum, position]));
    const own = slots.map((slot) => positions.get(all.sums[slot]) as number);
    const weights = pick(all.weights, slots);
    const asked = this.stepsOf(first, end);
    const addRow = (target: Dense, i: number, weight: number, row: Float64Array, from: number): void => {
      for (let j = 0; j < row.length; j++)
        target.data[i * sums.length + own[from + j]] += weight * weights[from + j] * row[j];
    };

    const covariance = dense(sums.length, sums.length);
    const row = new Float64Array(asked.length);
    for (let i = 0; i < asked.length; i++) {
      this.kernel(asked[i], asked, row);
      addRow(covariance, own[i], weights[i], row, 0);
    }
    const explained = dense(factored.steps.length, sums.length);
    for (let from = 0; from < asked.length; from += BATCH) {
      const { data, rows, columns } = this.whiten(factored, asked.subarray(from, from + BATCH));
      for (let i = 0; i < rows; i++) addRow(explained, i, 1, data.subarray(i * BATCH, i * BATCH + columns), from);
    }
    multiplySymmetric(covariance, explained.t, explained, -1, 1);
    if (factored.line) {
      const [regressors, loadings] = [factored.line.regressorsAt(asked).t.clone(), dense(2, sums.length)];
      for (const i of [0, 1])
        addRow(loadings, i, 1, regressors.data.subarray(i * asked.length, (i + 1) * asked.length), 0);
      factored.line.addCovariance(covariance, loadings.t, explained);
    }
    return { sums, covariance };
  }
}
