import type { Sampling, Span } from "../solver";
import { flushedDot } from "../state-space/factor";
import { compose, identityMove, type Move, zeroMove } from "../state-space/move";
import type { FactoredPass, Problem } from "./factored-pass";

/**
 * Draws paths of the state's deviation from its smoothed mean, backwards in time. The moves between two requests are
 * composed first, so the cost is O(events · n³ + requests · draws · n²).
 */
export function samplePaths({ system, task }: Problem, pass: FactoredPass, span: Span, sampling: Sampling): void {
  const { size } = system;
  const { columns, random, sums, weights } = sampling;
  const draws = columns[0].length;
  const [shocks, loading] = [new Float64Array(size), new Float64Array(size)];
  const still = identityMove(size);
  let [states, next] = [new Float64Array(draws * size), new Float64Array(draws * size)];

  const draw = ({ transition, covariance }: Move): void => {
    for (let at = 0; at < states.length; at += size) {
      for (let k = 0; k < size; k++) {
        shocks[k] = covariance.weights[k] === 0 ? 0 : Math.sqrt(covariance.weights[k]) * random.normal();
      }
      for (let i = 0; i < size; i++) {
        next[at + i] =
          flushedDot(transition, i * size, states, at, 1, size) +
          flushedDot(covariance.columns, i * size, shocks, 0, 1, size);
      }
    }
    [states, next] = [next, states];
  };

  pass.begin(span);
  pass.advance(span.to);
  const covariance = { size, columns: still.transition, weights: pass.filter.covariance.weights.slice() };
  let pending: Move = { ...zeroMove(size), covariance };
  pass.rewind(
    (request) => {
      if (pending !== still) draw(pending);
      pending = still;
      const slot = task.slots[request];
      const column = columns[sums[slot]];
      pass.loadingOf(request, loading);
      for (let i = 0; i < draws; i++) column[i] += weights[slot] * flushedDot(loading, 0, states, i * size, 1, size);
    },
    (back) => {
      pending = compose(pending, back);
    },
  );
}
