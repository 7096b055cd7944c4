// AssemblyScript: the loop of src/kalman/plain-filter.ts.

import { eventOf, FADING, report, rescaled } from "./guard";
import {
  askedChannels,
  channels,
  cursor,
  forward,
  gains,
  loadings,
  magnitudes,
  means,
  moves,
  noises,
  offsets,
  scratch,
  spreads,
  table,
  values,
  variances,
  width,
} from "./room";
import { dropChange, multiplyAdd, settle, sumOf, times, transform } from "./symmetric";

/** Writes a request's filtered moments, and says whether they are accurate. */
function answer(request: i32, worst: f64): bool {
  const size = width;
  const mean = forward;
  const loading = loadings + size * load<i32>(askedChannels + 4 * request);
  const spread = spreads + size * request;
  inline.always(times(spread, mean, loading));
  let signal = f64x2.splat(0);
  let variance = signal;
  let magnitude = signal;
  for (let i = 0; i < size; i += 16) {
    const weight = v128.load(loading + i);
    signal = multiplyAdd(signal, weight, v128.load(mean + i));
    variance = multiplyAdd(variance, weight, v128.load(spread + i));
    magnitude = multiplyAdd(magnitude, f64x2.mul(weight, weight), v128.load(mean + size + i));
  }
  store<f64>(means + 8 * request, sumOf(signal));
  store<f64>(variances + 8 * request, sumOf(variance));
  store<f64>(magnitudes + 8 * request, sumOf(magnitude));
  return sumOf(magnitude) <= worst * sumOf(variance);
}

/**
 * Filters the events `start` to `stop` - 1. A variance of the state may be `limit` times smaller than the terms that it
 * came from, and that of an answer `worst` times. Each event's gain is written `gainStride` after the last.
 */
export function filter(start: i32, stop: i32, gainStride: i32, limit: f64, worst: f64): i32 {
  const size = width;
  const mean = forward;
  const peaks = mean + size;
  const spread = scratch;
  const pull = spread + size;
  const diagonal = pull + size;
  let request = load<i32>(cursor);
  let count = 0;
  let squares: f64 = 0;
  let product: f64 = 1;
  dropChange();
  for (let event = start; event < stop; event++) {
    const move = table + 8 * load<i32>(moves + 4 * (event - start));
    inline.always(transform(mean, move, size, 8, move + size * (size >> 3)));
    const value = load<f64>(values + 8 * event);
    const observed = !Number.isNaN(value);
    const fading = f64x2.splat(observed ? FADING : 1);
    let sound = i64x2.splat(-1);
    for (let i = 0; i < size; i += 16) {
      const variance = v128.load(diagonal + i);
      const peak = v128.load(peaks + i);
      sound = v128.and(sound, f64x2.le(peak, f64x2.mul(f64x2.splat(limit), variance)));
      v128.store(peaks + i, f64x2.pmax(variance, f64x2.mul(fading, peak)));
    }
    if (!i64x2.all_true(sound)) return event;
    if (observed) {
      const channel = load<i32>(channels + 4 * event);
      const loading = loadings + size * channel;
      inline.always(times(spread, mean, loading));
      let signal = f64x2.splat(0);
      let variance = signal;
      let magnitude = signal;
      for (let i = 0; i < size; i += 16) {
        const weight = v128.load(loading + i);
        signal = multiplyAdd(signal, weight, v128.load(mean + i));
        variance = multiplyAdd(variance, weight, v128.load(spread + i));
        magnitude = multiplyAdd(magnitude, f64x2.mul(weight, weight), v128.load(peaks + i));
      }
      const total = sumOf(variance) + load<f64>(noises + 8 * channel);
      if (!(sumOf(magnitude) < limit * total)) return event;
      const precision = 1 / total;
      const innovation = value - load<f64>(offsets + 8 * channel) - sumOf(signal);
      const gain = gains + gainStride * event;
      for (let i = 0; i < size; i += 16) {
        const share = f64x2.mul(v128.load(spread + i), f64x2.splat(precision));
        v128.store(gain + i, share);
        v128.store(pull + i, f64x2.mul(share, f64x2.splat(-0.5)));
        v128.store(mean + i, multiplyAdd(v128.load(mean + i), share, f64x2.splat(innovation)));
      }
      store<f64>(gain + size, precision);
      store<f64>(gain + size, innovation * precision, 8);
      squares += innovation * precision * innovation;
      product = inline.always(rescaled(product * total));
      count++;
    } else inline.always(dropChange());
    if (eventOf(request) !== event) continue;
    settle(mean);
    for (; eventOf(request) === event; request++) if (!inline.always(answer(request, worst))) return event;
  }
  settle(mean);
  return report(request, count, squares, product);
}
