// AssemblyScript: the loop of src/kalman/plain-smoother.ts.

import { eventOf, FINISHED } from "./guard";
import {
  backward,
  channels,
  cursor,
  gains,
  loadings,
  magnitudes,
  means,
  moves,
  productStride,
  products,
  scratch,
  spreads,
  table,
  values,
  variances,
  width,
} from "./room";
import { dropChange, multiplyAdd, sumOf, times, transform } from "./symmetric";

/** Turns a request's filtered moments into smoothed ones, and says whether they are accurate. */
function answer(request: i32, worst: f64): bool {
  const size = width;
  const score = backward;
  const spread = spreads + size * request;
  const product = products + productStride * request;
  inline.always(times(product, score, spread));
  let shift = f64x2.splat(0);
  let explained = shift;
  let magnitude = shift;
  for (let i = 0; i < size; i += 16) {
    const weight = v128.load(spread + i);
    shift = multiplyAdd(shift, weight, v128.load(score + i));
    explained = multiplyAdd(explained, weight, v128.load(product + i));
    magnitude = multiplyAdd(magnitude, f64x2.mul(weight, weight), v128.load(score + size + i));
  }
  const variance = load<f64>(variances + 8 * request) - sumOf(explained);
  store<f64>(means + 8 * request, load<f64>(means + 8 * request) + sumOf(shift));
  store<f64>(variances + 8 * request, variance);
  return load<f64>(magnitudes + 8 * request) + sumOf(magnitude) <= worst * variance;
}

/** Carries the score and the information back over the events `stop` - 1 to `start`. `worst` is as for the filter. */
export function smooth(start: i32, stop: i32, worst: f64): i32 {
  const size = width;
  const score = backward;
  const peaks = score + size;
  const u = scratch;
  const w = u + size;
  const diagonal = w + size;
  let request = load<i32>(cursor);
  for (let event = stop - 1; event >= start; event--) {
    for (; eventOf(request - 1) === event; request--) if (!inline.always(answer(request - 1, worst))) return event;
    if (Number.isNaN(load<f64>(values + 8 * event))) inline.always(dropChange());
    else {
      const gain = gains + (size + 16) * event;
      const loading = loadings + size * load<i32>(channels + 4 * event);
      inline.always(times(w, score, gain));
      let form = f64x2.splat(0);
      let along = form;
      for (let i = 0; i < size; i += 16) {
        form = multiplyAdd(form, v128.load(gain + i), v128.load(w + i));
        along = multiplyAdd(along, v128.load(gain + i), v128.load(score + i));
      }
      const weight = f64x2.splat(0.5 * (sumOf(form) + load<f64>(gain + size)));
      const surprise = f64x2.splat(load<f64>(gain + size, 8) - sumOf(along));
      for (let i = 0; i < size; i += 16) {
        const h = v128.load(loading + i);
        v128.store(u + i, h);
        v128.store(w + i, f64x2.sub(f64x2.mul(weight, h), v128.load(w + i)));
        v128.store(score + i, multiplyAdd(v128.load(score + i), surprise, h));
      }
    }
    const move = table + 8 * load<i32>(moves + 4 * (event - start));
    // The table's first move has neither noise nor drift.
    inline.always(transform(score, move, 8, size, table + size * (size >> 3)));
    for (let i = 0; i < size; i += 16) v128.store(peaks + i, f64x2.pmax(v128.load(peaks + i), v128.load(diagonal + i)));
  }
  store<i32>(cursor, request);
  return FINISHED;
}
