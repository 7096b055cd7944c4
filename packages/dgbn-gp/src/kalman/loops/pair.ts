import { logDensity, needsLogarithm } from "../log-density";
import { FADING, FINISHED, type Room, WORST_CANCELLATION } from "../room";

/* The loops for two states, such as a trend, with the state in local variables. They serve no covariances between requests. */

export function filter(room: Room, start: number, stop: number, limit: number): number {
  const { values, channels, requested, asked, slots, means, variances, loadings } = room;
  const { offsets, noises, moves, moveAt, forward, gains, spreads, magnitudes } = room;
  const { from, first, end, keeps } = room;
  const floor0 = room.floors[0];
  const floor1 = room.floors[1];
  let { request } = room;
  let m0 = forward[0];
  let m1 = forward[1];
  let peak0 = forward[2];
  let peak1 = forward[3];
  let p00 = forward[4];
  let p10 = forward[6];
  let p11 = forward[7];
  let count = 0;
  let product = 1;
  let logVariances = 0;
  let squares = 0;
  for (let event = start; event < stop; event++) {
    const move = moveAt[event - start];
    const f00 = moves[move];
    const f01 = moves[move + 1];
    const f10 = moves[move + 2];
    const f11 = moves[move + 3];
    const t00 = f00 * p00 + f01 * p10;
    const t01 = f00 * p10 + f01 * p11;
    p11 = (f10 * p00 + f11 * p10) * f10 + (f10 * p10 + f11 * p11) * f11 + moves[move + 7];
    p10 = t00 * f10 + t01 * f11 + moves[move + 6];
    p00 = t00 * f00 + t01 * f01 + moves[move + 4];
    const moved = f00 * m0 + f01 * m1 + moves[move + 8];
    m1 = f10 * m0 + f11 * m1 + moves[move + 9];
    m0 = moved;
    const value = values[event];
    const observed = !Number.isNaN(value);
    if (move > 0) {
      if (!(peak0 <= limit * (p00 + floor0) && peak1 <= limit * (p11 + floor1))) return event;
      if (observed) {
        peak0 *= FADING;
        peak1 *= FADING;
      }
    }
    if (p00 + floor0 > peak0) peak0 = p00 + floor0;
    if (p11 + floor1 > peak1) peak1 = p11 + floor1;
    if (observed) {
      const channel = channels[event];
      const h0 = loadings[2 * channel];
      const h1 = loadings[2 * channel + 1];
      const g0 = p00 * h0 + p10 * h1;
      const g1 = p10 * h0 + p11 * h1;
      const total = h0 * g0 + h1 * g1 + noises[channel];
      if (!(h0 * h0 * peak0 + h1 * h1 * peak1 < limit * total)) return event;
      const precision = 1 / total;
      const innovation = value - offsets[channel] - h0 * m0 - h1 * m1;
      const surprise = innovation * precision;
      m0 += g0 * surprise;
      m1 += g1 * surprise;
      p00 -= g0 * g0 * precision;
      p10 -= g0 * g1 * precision;
      p11 -= g1 * g1 * precision;
      if (keeps) {
        const gain = 4 * (event - from);
        gains[gain] = g0 * precision;
        gains[gain + 1] = g1 * precision;
        gains[gain + 2] = precision;
        gains[gain + 3] = surprise;
      }
      squares += innovation * surprise;
      product *= total;
      count++;
      if (needsLogarithm(product)) {
        logVariances += Math.log(product);
        product = 1;
      }
    }
    for (; request < end && requested[request] === event; request++) {
      const c0 = loadings[2 * asked[request]];
      const c1 = loadings[2 * asked[request] + 1];
      const g0 = p00 * c0 + p10 * c1;
      const g1 = p10 * c0 + p11 * c1;
      const variance = c0 * g0 + c1 * g1;
      const magnitude = c0 * c0 * peak0 + c1 * c1 * peak1;
      if (!(magnitude <= WORST_CANCELLATION * variance)) return event;
      means[slots[request]] = c0 * m0 + c1 * m1;
      variances[slots[request]] = variance;
      if (!keeps) continue;
      const at = 2 * (request - first);
      spreads[at] = g0;
      spreads[at + 1] = g1;
      magnitudes[request - first] = magnitude;
    }
  }
  forward[0] = m0;
  forward[1] = m1;
  forward[2] = peak0;
  forward[3] = peak1;
  forward[4] = p00;
  forward[6] = p10;
  forward[7] = p11;
  room.request = request;
  room.logLikelihood += logDensity(count, logVariances + Math.log(product), squares);
  return FINISHED;
}

export function smooth(room: Room, start: number, stop: number): number {
  const { values, channels, requested, slots, means, variances, loadings, moves } = room;
  const { moveAt, backward, gains, spreads, magnitudes, from, first } = room;
  let request = room.request - 1;
  let r0 = backward[0];
  let r1 = backward[1];
  let peak0 = backward[2];
  let peak1 = backward[3];
  let n00 = backward[4];
  let n10 = backward[6];
  let n11 = backward[7];
  for (let event = stop - 1; event >= start; event--) {
    for (; request >= first && requested[request] === event; request--) {
      const at = 2 * (request - first);
      const slot = slots[request];
      const g0 = spreads[at];
      const g1 = spreads[at + 1];
      const variance = variances[slot] - (g0 * (n00 * g0 + 2 * n10 * g1) + g1 * n11 * g1);
      const magnitude = g0 * g0 * peak0 + g1 * g1 * peak1 + magnitudes[request - first];
      if (!(magnitude <= WORST_CANCELLATION * variance)) return event;
      means[slot] += g0 * r0 + g1 * r1;
      variances[slot] = variance;
    }
    if (!Number.isNaN(values[event])) {
      const gain = 4 * (event - from);
      const k0 = gains[gain];
      const k1 = gains[gain + 1];
      const h0 = loadings[2 * channels[event]];
      const h1 = loadings[2 * channels[event] + 1];
      const z0 = n00 * k0 + n10 * k1;
      const z1 = n10 * k0 + n11 * k1;
      const weight = k0 * z0 + k1 * z1 + gains[gain + 2];
      const surprise = gains[gain + 3] - k0 * r0 - k1 * r1;
      n00 += h0 * (weight * h0 - 2 * z0);
      n10 += h0 * (weight * h1 - z1) - h1 * z0;
      n11 += h1 * (weight * h1 - 2 * z1);
      r0 += surprise * h0;
      r1 += surprise * h1;
    }
    const move = moveAt[event - start];
    const f00 = moves[move];
    const f01 = moves[move + 1];
    const f10 = moves[move + 2];
    const f11 = moves[move + 3];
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
  backward[0] = r0;
  backward[1] = r1;
  backward[2] = peak0;
  backward[3] = peak1;
  backward[4] = n00;
  backward[5] = backward[6] = n10;
  backward[7] = n11;
  room.request = request + 1;
  return FINISHED;
}
