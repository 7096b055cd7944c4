/** Past this 1/ℓ², the shares are a Gaussian bell to rounding error. */
const NARROW = 1e8;

/**
 * The Fourier series of the periodic kernel with variance 1: exp(−2 sin²(θ/2) / ℓ²) = Σ shares[j] · cos jθ.
 * With z = 1/ℓ², shares[j] is e⁻ᶻ Iⱼ(z), doubled for j above 0. `cut` is the sum of those past `harmonics`.
 */
export function periodicShares(lengthscale: number, harmonics: number): { shares: Float64Array; cut: number } {
  const z = 1 / lengthscale ** 2;
  if (z > NARROW) {
    const peak = (1 + 1 / (8 * z)) / Math.sqrt(2 * Math.PI * z);
    const shares = Float64Array.from(
      { length: harmonics + 1 },
      (_, j) => (j ? 2 : 1) * peak * Math.exp(-(j * j) / (2 * z)),
    );
    return { shares, cut: 1 - shares.reduce((sum, share) => sum + share) };
  }
  // The ratios Iⱼ / Iⱼ₋₁ are stable downwards, from far enough out that the first guess doesn't matter.
  const terms = new Float64Array(harmonics + 30 + Math.ceil(10 * Math.sqrt(z)));
  for (let j = terms.length - 1, ratio = 0; j > 0; j--) {
    ratio = 1 / ((2 * j) / z + ratio);
    terms[j] = ratio;
  }
  terms[0] = 1;
  for (let j = 1; j < terms.length; j++) terms[j] *= j === 1 ? 2 : terms[j - 1];
  const total = terms.reduce((sum, term) => sum + term);
  return {
    shares: terms.slice(0, harmonics + 1).map((term) => term / total),
    cut: terms.subarray(harmonics + 1).reduce((sum, term) => sum + term) / total,
  };
}
