import type { KernelRow } from "../model/prior";

/* The kernels' closed forms, a row of the covariance matrix at a time. */

/** v · wʳ · (1 − w^(2m+2)) / (1 − w²), with r = |s − t| and m = min(s, t), and its limits at w = 0 and ±1. */
export function chainCovariance(variance: number, weight: number, s: number, t: number): number {
  const rate = 2 * Math.log(Math.abs(weight));
  const terms = Math.min(s, t) + 1;
  return variance * weight ** Math.abs(s - t) * (rate === 0 ? terms : Math.expm1(terms * rate) / Math.expm1(rate));
}

export function rowOf(covariance: (s: number, t: number) => number): KernelRow {
  return (t, others, out) => {
    for (let j = 0; j < out.length; j++) out[j] = covariance(t, others[j]);
  };
}

/** e⁻ˣ, or 0 where it is too small to matter. Products of such numbers would be subnormal, which is slow. */
function decay(x: number): number {
  return x > 230 ? 0 : Math.exp(-x);
}

export function squaredExponentialRow(variance: number, lengthscale: number): KernelRow {
  return (t, others, out) => {
    for (let j = 0; j < out.length; j++) {
      const x = (t - others[j]) / lengthscale;
      out[j] = variance * decay(0.5 * x * x);
    }
  };
}

/** The Matérn kernel whose state-space form has `size` states. */
export function maternRow(size: number, variance: number, lengthscale: number): KernelRow {
  const rate = Math.sqrt(2 * size - 1) / lengthscale;
  const [linear, quadratic] = [size > 1 ? 1 : 0, size > 2 ? 1 / 3 : 0];
  return (t, others, out) => {
    for (let j = 0; j < out.length; j++) {
      const x = Math.min(rate * Math.abs(t - others[j]), 1e3);
      out[j] = variance * (1 + x * (linear + x * quadratic)) * decay(x);
    }
  };
}

export function periodicRow(variance: number, lengthscale: number, period: number): KernelRow {
  return (t, others, out) => {
    for (let j = 0; j < out.length; j++) {
      const turns = (t - others[j]) / period;
      const x = Math.sin(Math.PI * (turns - Math.round(turns))) / lengthscale;
      out[j] = variance * decay(2 * x * x);
    }
  };
}

/** Σ variances[k] · cos(2π k r / period), by Clenshaw's recurrence. */
export function harmonicsRow(variances: Float64Array, period: number): KernelRow {
  return (t, others, out) => {
    for (let j = 0; j < out.length; j++) {
      const cos = Math.cos((2 * Math.PI * ((t - others[j]) % period)) / period);
      let next = 0;
      let afterNext = 0;
      for (let k = variances.length - 1; k > 0; k--) {
        const current = variances[k] + 2 * cos * next - afterNext;
        afterNext = next;
        next = current;
      }
      out[j] = variances[0] + cos * next - afterNext;
    }
  };
}

export function linearRow(variance: number, offset: number, offsetVariance: number): KernelRow {
  return (t, others, out) => {
    for (let j = 0; j < out.length; j++) out[j] = offsetVariance + variance * (t - offset) * (others[j] - offset);
  };
}

export function combinedRow(rows: readonly KernelRow[], operation: "sum" | "product"): KernelRow {
  const [first, ...rest] = rows;
  let buffer = new Float64Array(0);
  return (t, others, out) => {
    if (buffer.length < out.length) buffer = new Float64Array(2 * out.length);
    const part = buffer.subarray(0, out.length);
    first(t, others, out);
    for (const row of rest) {
      row(t, others, part);
      if (operation === "sum") for (let j = 0; j < out.length; j++) out[j] += part[j];
      else for (let j = 0; j < out.length; j++) out[j] *= part[j];
    }
  };
}
