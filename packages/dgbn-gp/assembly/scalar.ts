// AssemblyScript: the filter and smoother for one state. Every update is a weighted mean, so nothing cancels.
// In place of its gain, each event keeps its filtered mean and variance.

import { eventOf, FINISHED, report, rescaled } from "./guard";
import {
  askedChannels,
  backward,
  channels,
  cursor,
  forward,
  gains,
  loadings,
  means,
  moves,
  noises,
  offsets,
  table,
  values,
  variances,
} from "./room";

/** The smoother gives up once its gains have magnified a rounding error by this much, as where the state decays without noise. */
const WORST_MAGNIFICATION: f64 = 1e4;

function answer(request: i32, mean: f64, variance: f64): void {
  const loading = load<f64>(loadings + 8 * load<i32>(askedChannels + 4 * request));
  store<f64>(means + 8 * request, loading * mean);
  store<f64>(variances + 8 * request, loading * loading * variance);
}

/**
 * The variance is held as `scaled` / `product`, where `product` is that of the innovations' variances so far. Both
 * then change linearly, and no event waits for the division of the one before.
 */
export function filterScalar(start: i32, stop: i32, gainStride: i32): i32 {
  let mean = load<f64>(forward);
  let scaled = load<f64>(forward, 16);
  let product: f64 = 1;
  let reciprocal: f64 = 1;
  let request = load<i32>(cursor);
  let count = 0;
  let squares: f64 = 0;
  for (let event = start; event < stop; event++) {
    const move = table + 8 * load<i32>(moves + 4 * (event - start));
    const weight = load<f64>(move);
    mean = weight * mean + load<f64>(move, 16);
    scaled = weight * weight * scaled + load<f64>(move, 8) * product;
    const value = load<f64>(values + 8 * event);
    if (!Number.isNaN(value)) {
      const channel = 8 * load<i32>(channels + 4 * event);
      const loading = load<f64>(loadings + channel);
      const noise = load<f64>(noises + channel);
      const signal = value - load<f64>(offsets + channel);
      const next = loading * loading * scaled + noise * product;
      reciprocal = 1 / next;
      const precision = product * reciprocal;
      const innovation = signal - loading * mean;
      mean = noise * precision * mean + loading * scaled * reciprocal * signal;
      squares += innovation * precision * innovation;
      count++;
      product = inline.always(rescaled(next));
      if (product !== next) {
        scaled *= reciprocal * product;
        reciprocal = 1 / product;
      }
      scaled *= noise;
    }
    store<f64>(gains + gainStride * event, mean);
    store<f64>(gains + gainStride * event, scaled * reciprocal, 8);
    for (; eventOf(request) === event; request++) inline.always(answer(request, mean, scaled * reciprocal));
  }
  store<f64>(forward, mean);
  store<f64>(forward, scaled * reciprocal, 16);
  return report(request, count, squares, product);
}

/** The state has the smoothed moments at the event after `stop` - 1, less the drift, and the move to it; 0 at the end. */
export function smoothScalar(start: i32, stop: i32): i32 {
  let mean = load<f64>(backward);
  let variance = load<f64>(backward, 8);
  let weight = load<f64>(backward, 16);
  let noise = load<f64>(backward, 24);
  let magnification = load<f64>(backward, 32);
  let request = load<i32>(cursor);
  for (let event = stop - 1; event >= start; event--) {
    const filtered = gains + 24 * event;
    const spread = weight * load<f64>(filtered, 8);
    const predicted = weight * spread + noise;
    const gain = predicted === 0 ? 0 : spread / predicted;
    const own = predicted === 0 ? 1 : noise / predicted;
    mean = own * load<f64>(filtered) + gain * mean;
    variance = own * load<f64>(filtered, 8) + gain * gain * variance;
    magnification *= abs(gain);
    if (magnification < 1) magnification = 1;
    else if (!(magnification <= WORST_MAGNIFICATION)) return event;
    while (eventOf(request - 1) === event) inline.always(answer(--request, mean, variance));
    const move = table + 8 * load<i32>(moves + 4 * (event - start));
    weight = load<f64>(move);
    noise = load<f64>(move, 8);
    mean -= load<f64>(move, 16);
  }
  store<f64>(backward, mean);
  store<f64>(backward, variance, 8);
  store<f64>(backward, weight, 16);
  store<f64>(backward, noise, 24);
  store<f64>(backward, magnification, 32);
  store<i32>(cursor, request);
  return FINISHED;
}
