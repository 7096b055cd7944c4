import type { KernelRow } from "../model/prior";
import { remembered } from "../state-space/block";
import { flushedDot, varianceAlong } from "../state-space/factor";
import type { System } from "../state-space/system";

/** More than a kernel matrix can have rows. */
const MOST_TIMES = 2 ** 15;

/**
 * The kernel of `loading` · x(t), for the state x of a homogeneous system. A row is walked outwards from t, so an entry
 * costs one product with the transition between neighbouring times.
 */
export function stateRow(system: System, loading: Float64Array): KernelRow {
  const { size } = system;
  const transitionOver = remembered(size, (gap) => system.move(0, gap).transition, MOST_TIMES);
  const covarianceWithState = remembered(
    size,
    (step) => {
      const covariance = new Float64Array(size);
      varianceAlong(system.prior(step).covariance, loading, covariance);
      return covariance;
    },
    MOST_TIMES,
  );
  let carried = new Float64Array(size);
  let spare = new Float64Array(size);
  /** Multiplies `carried` by the transition, which the strides may transpose. */
  const carry = (gap: number, rowStride: number, columnStride: number): void => {
    if (gap === 0) return;
    const transition = transitionOver(gap);
    for (let i = 0; i < size; i++) spare[i] = flushedDot(carried, 0, transition, i * rowStride, columnStride, size);
    [carried, spare] = [spare, carried];
  };
  return (t, others, out) => {
    let firstLater = 0;
    while (firstLater < out.length && others[firstLater] < t) firstLater++;
    carried.set(loading);
    for (let j = firstLater - 1, at = t; j >= 0; at = others[j--]) {
      carry(at - others[j], 1, size);
      out[j] = flushedDot(carried, 0, covarianceWithState(others[j]), 0, 1, size);
    }
    carried.set(covarianceWithState(t));
    for (let j = firstLater, at = t; j < out.length; at = others[j++]) {
      carry(others[j] - at, size, 1);
      out[j] = flushedDot(carried, 0, loading, 0, 1, size);
    }
  };
}
