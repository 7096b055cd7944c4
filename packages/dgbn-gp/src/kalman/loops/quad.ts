import { logDensity, needsLogarithm } from "../log-density";
import { FADING, FINISHED, type Room, WORST_CANCELLATION } from "../room";

/* The filter in local variables for four states in two tiles, as in a sum of two small kernels. */

export function filter(room: Room, start: number, stop: number, limit: number): number {
  const { values, channels, requested, asked, slots, means, variances, loadings } = room;
  const { offsets, noises, moves, moveAt, forward, gains, spreads, magnitudes } = room;
  const { from, first, end, keeps } = room;
  const floor0 = room.floors[0];
  const floor1 = room.floors[1];
  const floor2 = room.floors[2];
  const floor3 = room.floors[3];
  let { request } = room;
  let m0 = forward[0];
  let m1 = forward[1];
  let m2 = forward[2];
  let m3 = forward[3];
  let peak0 = forward[4];
  let peak1 = forward[5];
  let peak2 = forward[6];
  let peak3 = forward[7];
  let p00 = forward[8];
  let p10 = forward[12];
  let p11 = forward[13];
  let p20 = forward[16];
  let p21 = forward[17];
  let p22 = forward[18];
  let p30 = forward[20];
  let p31 = forward[21];
  let p32 = forward[22];
  let p33 = forward[23];
  let count = 0;
  let product = 1;
  let logVariances = 0;
  let squares = 0;
  for (let event = start; event < stop; event++) {
    const move = moveAt[event - start];
    const f00 = moves[move];
    const f01 = moves[move + 1];
    const f10 = moves[move + 4];
    const f11 = moves[move + 5];
    const f22 = moves[move + 10];
    const f23 = moves[move + 11];
    const f32 = moves[move + 14];
    const f33 = moves[move + 15];
    // t = F P, where it is needed for F P Fᵀ.
    const t00 = f00 * p00 + f01 * p10;
    const t01 = f00 * p10 + f01 * p11;
    const t10 = f10 * p00 + f11 * p10;
    const t11 = f10 * p10 + f11 * p11;
    const t20 = f22 * p20 + f23 * p30;
    const t21 = f22 * p21 + f23 * p31;
    const t22 = f22 * p22 + f23 * p32;
    const t23 = f22 * p32 + f23 * p33;
    const t30 = f32 * p20 + f33 * p30;
    const t31 = f32 * p21 + f33 * p31;
    const t32 = f32 * p22 + f33 * p32;
    const t33 = f32 * p32 + f33 * p33;
    p00 = t00 * f00 + t01 * f01 + moves[move + 16];
    p10 = t10 * f00 + t11 * f01 + moves[move + 20];
    p11 = t10 * f10 + t11 * f11 + moves[move + 21];
    p20 = t20 * f00 + t21 * f01 + moves[move + 24];
    p21 = t20 * f10 + t21 * f11 + moves[move + 25];
    p22 = t22 * f22 + t23 * f23 + moves[move + 26];
    p30 = t30 * f00 + t31 * f01 + moves[move + 28];
    p31 = t30 * f10 + t31 * f11 + moves[move + 29];
    p32 = t32 * f22 + t33 * f23 + moves[move + 30];
    p33 = t32 * f32 + t33 * f33 + moves[move + 31];
    const moved0 = f00 * m0 + f01 * m1 + moves[move + 32];
    m1 = f10 * m0 + f11 * m1 + moves[move + 33];
    m0 = moved0;
    const moved2 = f22 * m2 + f23 * m3 + moves[move + 34];
    m3 = f32 * m2 + f33 * m3 + moves[move + 35];
    m2 = moved2;
    const value = values[event];
    const observed = !Number.isNaN(value);
    if (move > 0) {
      if (!(peak0 <= limit * (p00 + floor0) && peak1 <= limit * (p11 + floor1))) return event;
      if (!(peak2 <= limit * (p22 + floor2) && peak3 <= limit * (p33 + floor3))) return event;
      if (observed) {
        peak0 *= FADING;
        peak1 *= FADING;
        peak2 *= FADING;
        peak3 *= FADING;
      }
    }
    if (p00 + floor0 > peak0) peak0 = p00 + floor0;
    if (p11 + floor1 > peak1) peak1 = p11 + floor1;
    if (p22 + floor2 > peak2) peak2 = p22 + floor2;
    if (p33 + floor3 > peak3) peak3 = p33 + floor3;
    if (observed) {
      const channel = channels[event];
      const h0 = loadings[4 * channel];
      const h1 = loadings[4 * channel + 1];
      const h2 = loadings[4 * channel + 2];
      const h3 = loadings[4 * channel + 3];
      const g0 = p00 * h0 + p10 * h1 + (p20 * h2 + p30 * h3);
      const g1 = p10 * h0 + p11 * h1 + (p21 * h2 + p31 * h3);
      const g2 = p20 * h0 + p21 * h1 + (p22 * h2 + p32 * h3);
      const g3 = p30 * h0 + p31 * h1 + (p32 * h2 + p33 * h3);
      const magnitude = h0 * h0 * peak0 + h1 * h1 * peak1 + h2 * h2 * peak2 + h3 * h3 * peak3;
      const total = h0 * g0 + h1 * g1 + (h2 * g2 + h3 * g3) + noises[channel];
      if (!(magnitude < limit * total)) return event;
      const precision = 1 / total;
      const innovation = value - offsets[channel] - (h0 * m0 + h1 * m1 + (h2 * m2 + h3 * m3));
      const k0 = g0 * precision;
      const k1 = g1 * precision;
      const k2 = g2 * precision;
      const k3 = g3 * precision;
      m0 += k0 * innovation;
      m1 += k1 * innovation;
      m2 += k2 * innovation;
      m3 += k3 * innovation;
      p00 -= k0 * g0;
      p10 -= k1 * g0;
      p11 -= k1 * g1;
      p20 -= k2 * g0;
      p21 -= k2 * g1;
      p22 -= k2 * g2;
      p30 -= k3 * g0;
      p31 -= k3 * g1;
      p32 -= k3 * g2;
      p33 -= k3 * g3;
      if (keeps) {
        const gain = 6 * (event - from);
        gains[gain] = k0;
        gains[gain + 1] = k1;
        gains[gain + 2] = k2;
        gains[gain + 3] = k3;
        gains[gain + 4] = precision;
        gains[gain + 5] = innovation * precision;
      }
      squares += innovation * precision * innovation;
      product *= total;
      count++;
      if (needsLogarithm(product)) {
        logVariances += Math.log(product);
        product = 1;
      }
    }
    for (; request < end && requested[request] === event; request++) {
      const channel = asked[request];
      const c0 = loadings[4 * channel];
      const c1 = loadings[4 * channel + 1];
      const c2 = loadings[4 * channel + 2];
      const c3 = loadings[4 * channel + 3];
      const g0 = p00 * c0 + p10 * c1 + (p20 * c2 + p30 * c3);
      const g1 = p10 * c0 + p11 * c1 + (p21 * c2 + p31 * c3);
      const g2 = p20 * c0 + p21 * c1 + (p22 * c2 + p32 * c3);
      const g3 = p30 * c0 + p31 * c1 + (p32 * c2 + p33 * c3);
      const magnitude = c0 * c0 * peak0 + c1 * c1 * peak1 + c2 * c2 * peak2 + c3 * c3 * peak3;
      const variance = c0 * g0 + c1 * g1 + (c2 * g2 + c3 * g3);
      if (!(magnitude <= WORST_CANCELLATION * variance)) return event;
      means[slots[request]] = c0 * m0 + c1 * m1 + (c2 * m2 + c3 * m3);
      variances[slots[request]] = variance;
      if (!keeps) continue;
      const at = 4 * (request - first);
      spreads[at] = g0;
      spreads[at + 1] = g1;
      spreads[at + 2] = g2;
      spreads[at + 3] = g3;
      magnitudes[request - first] = magnitude;
    }
  }
  // Only the lower triangle is read again.
  forward.set([
    m0,
    m1,
    m2,
    m3,
    peak0,
    peak1,
    peak2,
    peak3,
    p00,
    0,
    0,
    0,
    p10,
    p11,
    0,
    0,
    p20,
    p21,
    p22,
    0,
    p30,
    p31,
    p32,
    p33,
  ]);
  room.request = request;
  room.logLikelihood += logDensity(count, logVariances + Math.log(product), squares);
  return FINISHED;
}
