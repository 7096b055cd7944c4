// AssemblyScript: filter.ts and smoother.ts for two states, such as a trend, with the state in registers.

import { eventOf, FADING, FINISHED, report, rescaled } from "./guard";
import {
  askedChannels,
  backward,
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
  spreads,
  table,
  values,
  variances,
} from "./room";

/** Without a branch, which irregular times would make unpredictable. */
function larger(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0);
}

export function filterPair(start: i32, stop: i32, gainStride: i32, limit: f64, worst: f64): i32 {
  let m0 = load<f64>(forward);
  let m1 = load<f64>(forward, 8);
  let peak0 = load<f64>(forward, 16);
  let peak1 = load<f64>(forward, 24);
  let p00 = load<f64>(forward, 32);
  let p10 = load<f64>(forward, 48);
  let p11 = load<f64>(forward, 56);
  let request = load<i32>(cursor);
  let count = 0;
  let squares: f64 = 0;
  let product: f64 = 1;
  for (let event = start; event < stop; event++) {
    const move = table + 8 * load<i32>(moves + 4 * (event - start));
    const f00 = load<f64>(move);
    const f01 = load<f64>(move, 8);
    const f10 = load<f64>(move, 16);
    const f11 = load<f64>(move, 24);
    const t00 = f00 * p00 + f01 * p10;
    const t01 = f00 * p10 + f01 * p11;
    p11 = (f10 * p00 + f11 * p10) * f10 + (f10 * p10 + f11 * p11) * f11 + load<f64>(move, 56);
    p10 = t00 * f10 + t01 * f11 + load<f64>(move, 48);
    p00 = t00 * f00 + t01 * f01 + load<f64>(move, 32);
    const moved = f00 * m0 + f01 * m1 + load<f64>(move, 64);
    m1 = f10 * m0 + f11 * m1 + load<f64>(move, 72);
    m0 = moved;
    if (!(peak0 <= limit * p00 && peak1 <= limit * p11)) return event;
    const value = load<f64>(values + 8 * event);
    const observed = !Number.isNaN(value);
    if (observed) {
      peak0 *= FADING;
      peak1 *= FADING;
    }
    peak0 = larger(peak0, p00);
    peak1 = larger(peak1, p11);
    if (observed) {
      const channel = load<i32>(channels + 4 * event);
      const h0 = load<f64>(loadings + 16 * channel);
      const h1 = load<f64>(loadings + 16 * channel, 8);
      const g0 = p00 * h0 + p10 * h1;
      const g1 = p10 * h0 + p11 * h1;
      const total = h0 * g0 + h1 * g1 + load<f64>(noises + 8 * channel);
      if (!(h0 * h0 * peak0 + h1 * h1 * peak1 < limit * total)) return event;
      const precision = 1 / total;
      const innovation = value - load<f64>(offsets + 8 * channel) - h0 * m0 - h1 * m1;
      const surprise = innovation * precision;
      m0 += g0 * surprise;
      m1 += g1 * surprise;
      p00 -= g0 * g0 * precision;
      p10 -= g0 * g1 * precision;
      p11 -= g1 * g1 * precision;
      const gain = gains + gainStride * event;
      store<f64>(gain, g0 * precision);
      store<f64>(gain, g1 * precision, 8);
      store<f64>(gain, precision, 16);
      store<f64>(gain, surprise, 24);
      squares += innovation * surprise;
      product = inline.always(rescaled(product * total));
      count++;
    }
    for (; eventOf(request) === event; request++) {
      const c0 = load<f64>(loadings + 16 * load<i32>(askedChannels + 4 * request));
      const c1 = load<f64>(loadings + 16 * load<i32>(askedChannels + 4 * request), 8);
      const g0 = p00 * c0 + p10 * c1;
      const g1 = p10 * c0 + p11 * c1;
      const variance = c0 * g0 + c1 * g1;
      const magnitude = c0 * c0 * peak0 + c1 * c1 * peak1;
      if (!(magnitude <= worst * variance)) return event;
      store<f64>(means + 8 * request, c0 * m0 + c1 * m1);
      store<f64>(variances + 8 * request, variance);
      store<f64>(magnitudes + 8 * request, magnitude);
      store<f64>(spreads + 16 * request, g0);
      store<f64>(spreads + 16 * request, g1, 8);
    }
  }
  store<f64>(forward, m0);
  store<f64>(forward, m1, 8);
  store<f64>(forward, peak0, 16);
  store<f64>(forward, peak1, 24);
  store<f64>(forward, p00, 32);
  store<f64>(forward, p10, 40);
  store<f64>(forward, p10, 48);
  store<f64>(forward, p11, 56);
  return report(request, count, squares, product);
}

/** It keeps no products, so it serves no covariances between requests. */
export function smoothPair(start: i32, stop: i32, worst: f64): i32 {
  let r0 = load<f64>(backward);
  let r1 = load<f64>(backward, 8);
  let peak0 = load<f64>(backward, 16);
  let peak1 = load<f64>(backward, 24);
  let n00 = load<f64>(backward, 32);
  let n10 = load<f64>(backward, 48);
  let n11 = load<f64>(backward, 56);
  let request = load<i32>(cursor);
  for (let event = stop - 1; event >= start; event--) {
    while (eventOf(request - 1) === event) {
      const at = 8 * --request;
      const g0 = load<f64>(spreads + 2 * at);
      const g1 = load<f64>(spreads + 2 * at, 8);
      const variance = load<f64>(variances + at) - (g0 * (n00 * g0 + 2 * n10 * g1) + g1 * n11 * g1);
      if (!(g0 * g0 * peak0 + g1 * g1 * peak1 + load<f64>(magnitudes + at) <= worst * variance)) return event;
      store<f64>(means + at, load<f64>(means + at) + (g0 * r0 + g1 * r1));
      store<f64>(variances + at, variance);
    }
    if (!Number.isNaN(load<f64>(values + 8 * event))) {
      const gain = gains + 32 * event;
      const k0 = load<f64>(gain);
      const k1 = load<f64>(gain, 8);
      const h0 = load<f64>(loadings + 16 * load<i32>(channels + 4 * event));
      const h1 = load<f64>(loadings + 16 * load<i32>(channels + 4 * event), 8);
      const z0 = n00 * k0 + n10 * k1;
      const z1 = n10 * k0 + n11 * k1;
      const weight = k0 * z0 + k1 * z1 + load<f64>(gain, 16);
      const surprise = load<f64>(gain, 24) - k0 * r0 - k1 * r1;
      n00 += h0 * (weight * h0 - 2 * z0);
      n10 += h0 * (weight * h1 - z1) - h1 * z0;
      n11 += h1 * (weight * h1 - 2 * z1);
      r0 += surprise * h0;
      r1 += surprise * h1;
    }
    const move = table + 8 * load<i32>(moves + 4 * (event - start));
    const f00 = load<f64>(move);
    const f01 = load<f64>(move, 8);
    const f10 = load<f64>(move, 16);
    const f11 = load<f64>(move, 24);
    const t00 = f00 * n00 + f10 * n10;
    const t01 = f00 * n10 + f10 * n11;
    n11 = (f01 * n00 + f11 * n10) * f01 + (f01 * n10 + f11 * n11) * f11;
    n10 = t00 * f01 + t01 * f11;
    n00 = t00 * f00 + t01 * f10;
    const moved = f00 * r0 + f10 * r1;
    r1 = f01 * r0 + f11 * r1;
    r0 = moved;
    if (n00 > peak0) peak0 = n00;
    if (n11 > peak1) peak1 = n11;
  }
  store<f64>(backward, r0);
  store<f64>(backward, r1, 8);
  store<f64>(backward, peak0, 16);
  store<f64>(backward, peak1, 24);
  store<f64>(backward, n00, 32);
  store<f64>(backward, n10, 40);
  store<f64>(backward, n10, 48);
  store<f64>(backward, n11, 56);
  store<i32>(cursor, request);
  return FINISHED;
}
