import { type ExactJoint, toFixed } from "./series-exact";

type Stationary = { variance: number; lengthscale: number };

export type ReferenceKernel =
  | { matern12: Stationary }
  | { matern32: Stationary }
  | { matern52: Stationary }
  | { squaredExponential: Stationary }
  | { periodic: Stationary & { period: number; harmonics?: number } }
  | { linear: { variance: number; offset: number; offsetVariance: number } }
  | { markovChain: { variance: number; weight: number } }
  | { scale: { factor: number; kernel: ReferenceKernel } }
  | { sum: ReferenceKernel[] }
  | { product: ReferenceKernel[] };

const QUADRATURE_POINTS = 64;

function periodicValue(
  { variance, lengthscale, period, harmonics }: Stationary & { period: number; harmonics?: number },
  r: number,
): number {
  const atAngle = (angle: number): number => variance * Math.exp((-2 * Math.sin(angle / 2) ** 2) / lengthscale ** 2);
  if (harmonics === undefined) return atAngle((2 * Math.PI * r) / period);
  let sum = 0;
  for (let point = 0; point < QUADRATURE_POINTS; point++) {
    const angle = (2 * Math.PI * point) / QUADRATURE_POINTS;
    let dirichlet = 1;
    for (let j = 1; j <= harmonics; j++) dirichlet += 2 * Math.cos(j * (angle - (2 * Math.PI * r) / period));
    sum += (atAngle(angle) * dirichlet) / QUADRATURE_POINTS;
  }
  return sum;
}

/** A kernel's textbook formula. */
export function kernelValue(kernel: ReferenceKernel, s: number, t: number): number {
  const r = Math.abs(s - t);
  const matern = ({ variance, lengthscale }: Stationary, square: number, polynomial: (x: number) => number): number => {
    const x = (Math.sqrt(square) * r) / lengthscale;
    return variance * polynomial(x) * Math.exp(-x);
  };
  if ("matern12" in kernel) return matern(kernel.matern12, 1, () => 1);
  if ("matern32" in kernel) return matern(kernel.matern32, 3, (x) => 1 + x);
  if ("matern52" in kernel) return matern(kernel.matern52, 5, (x) => 1 + x + (x * x) / 3);
  if ("periodic" in kernel) return periodicValue(kernel.periodic, r);
  if ("scale" in kernel) return kernel.scale.factor * kernelValue(kernel.scale.kernel, s, t);
  if ("sum" in kernel) return kernel.sum.reduce((sum, part) => sum + kernelValue(part, s, t), 0);
  if ("product" in kernel) return kernel.product.reduce((product, part) => product * kernelValue(part, s, t), 1);
  if ("linear" in kernel) {
    const { variance, offset, offsetVariance } = kernel.linear;
    return offsetVariance + variance * (s - offset) * (t - offset);
  }
  if ("markovChain" in kernel) {
    const { variance, weight } = kernel.markovChain;
    const terms = Math.min(s, t) + 1;
    return (
      variance * weight ** r * (weight ** 2 === 1 ? terms : (1 - (weight * weight) ** terms) / (1 - weight * weight))
    );
  }
  return kernel.squaredExponential.variance * Math.exp(-((r / kernel.squaredExponential.lengthscale) ** 2) / 2);
}

/** A process's joint, whose terms are its times. */
export function processJoint(kernel: ReferenceKernel, mean: number): ExactJoint {
  return { mean: () => toFixed(mean), covariance: (s, t) => toFixed(kernelValue(kernel, s, t)) };
}
