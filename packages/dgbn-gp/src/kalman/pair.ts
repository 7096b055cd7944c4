import type { Span } from "../solver";
import { logDensity, needsLogarithm } from "./log-density";
import { FADING, FINISHED, PlainFilter, WORST_CANCELLATION } from "./plain-filter";
import { PlainSmoother } from "./plain-smoother";

/* The plain passes for two states, such as a trend. Holding everything in local variables makes them about four times faster. */

export class PairFilter extends PlainFilter {
  protected override filter(span: Span, start: number, stop: number, limit: number): number {
    const { mean, peaks, loadings, gains, spreads, magnitudes, kept, firstKept, offsets, noises } = this;
    const { entries } = this.covariance;
    const { data, offsets: moves } = this.table;
    const { values, channels } = this.problem.events;
    const { events: requested, channels: asked, slots, means, variances, filtered } = this.problem.task;
    const { end } = span;
    let { request } = this;
    let m0 = mean[0];
    let m1 = mean[1];
    let p00 = entries[0];
    let p10 = entries[2];
    let p11 = entries[3];
    let peak0 = peaks[0];
    let peak1 = peaks[1];
    let count = 0;
    let product = 1;
    let logVariances = 0;
    let squares = 0;
    for (let event = start; event < stop; event++) {
      const move = moves[event - start];
      const f00 = data[move];
      const f01 = data[move + 1];
      const f10 = data[move + 2];
      const f11 = data[move + 3];
      const t00 = f00 * p00 + f01 * p10;
      const t01 = f00 * p10 + f01 * p11;
      p11 = (f10 * p00 + f11 * p10) * f10 + (f10 * p10 + f11 * p11) * f11 + data[move + 7];
      p10 = t00 * f10 + t01 * f11 + data[move + 6];
      p00 = t00 * f00 + t01 * f01 + data[move + 4];
      const moved = f00 * m0 + f01 * m1 + data[move + 8];
      m1 = f10 * m0 + f11 * m1 + data[move + 9];
      m0 = moved;
      if (!(peak0 <= limit * p00 && peak1 <= limit * p11)) return event;
      const value = values[event];
      const observed = !Number.isNaN(value);
      if (observed) {
        peak0 *= FADING;
        peak1 *= FADING;
      }
      if (p00 > peak0) peak0 = p00;
      if (p11 > peak1) peak1 = p11;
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
        if (event >= kept) {
          const gain = 4 * (event - kept);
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
        if (filtered) continue;
        const at = 2 * (request - firstKept);
        spreads[at] = g0;
        spreads[at + 1] = g1;
        magnitudes[request - firstKept] = magnitude;
      }
    }
    mean[0] = m0;
    mean[1] = m1;
    entries[0] = p00;
    entries[2] = p10;
    entries[3] = p11;
    peaks[0] = peak0;
    peaks[1] = peak1;
    this.request = request;
    this.logLikelihood += logDensity(count, logVariances + Math.log(product), squares);
    return FINISHED;
  }
}

/** It gathers no covariances between requests. */
export class PairSmoother extends PlainSmoother {
  protected override smooth(first: number, start: number, stop: number): number {
    const { score, peaks } = this;
    const { entries } = this.information;
    const { gains, spreads, magnitudes, kept, loadings } = this.filter;
    const { data, offsets: moves } = this.filter.table;
    const { values, channels } = this.problem.events;
    const { events: requested, slots, means, variances } = this.problem.task;
    let { request } = this;
    let r0 = score[0];
    let r1 = score[1];
    let n00 = entries[0];
    let n10 = entries[2];
    let n11 = entries[3];
    let peak0 = peaks[0];
    let peak1 = peaks[1];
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
        const gain = 4 * (event - kept);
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
      const move = moves[event - start];
      const f00 = data[move];
      const f01 = data[move + 1];
      const f10 = data[move + 2];
      const f11 = data[move + 3];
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
    score[0] = r0;
    score[1] = r1;
    entries[0] = n00;
    entries[2] = n10;
    entries[3] = n11;
    peaks[0] = peak0;
    peaks[1] = peak1;
    this.request = request;
    return FINISHED;
  }
}
