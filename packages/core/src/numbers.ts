/** log Σ exp(w[i]), which is -Infinity if every w[i] is. */
export function logSumExp(w: ArrayLike<number>): number {
  let top = 0;
  for (let i = 1; i < w.length; i++) if (w[i] > w[top]) top = i;
  if (w.length === 0 || w[top] === -Infinity) return -Infinity;
  let rest = 0;
  for (let i = 0; i < w.length; i++) if (i !== top) rest += Math.exp(w[i] - w[top]);
  return w[top] + Math.log1p(rest);
}

/** A size for a message or a plan: exact up to a trillion, then to two digits. */
export function formatCount(count: number): string {
  if (!Number.isFinite(count)) return "more than 1e308";
  if (count >= 1e12) return count.toExponential(1).replace("e+", "e");
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}
