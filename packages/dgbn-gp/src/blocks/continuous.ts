import { cholesky, type Dense, dense, identity, product, solve } from "@liftpgm/linalg-kronecker";
import { covarianceOf, factorOf } from "../state-space/factor";
import { compose, type Move } from "../state-space/move";
import { combine, logarithm, norm } from "./logarithm";

const TAYLOR_TERMS = 22;
/** Solving for the diffusion takes n⁶/24 operations. */
const LARGEST_SIZE = 60;
const TOLERANCE = 1e-10;

/** The motion dx = (G x + g) dt + noise, over times short enough for Taylor's series: 1 / 2^`halvings` or less. */
class ShortFlow {
  readonly halvings: number;
  private readonly scaled: Dense;
  private readonly powers: readonly Dense[];

  constructor(private readonly generator: Dense) {
    this.halvings = Math.max(0, Math.ceil(Math.log2(2 * norm(generator))));
    this.scaled = combine(2 ** -this.halvings, generator, 0, generator);
    this.powers = this.series(identity(generator.rows), (term) => product(this.scaled, term), 0);
  }

  /** exp(G h), for h as a share of the longest short time. */
  transition(share: number): Dense {
    return evaluate(this.powers, share);
  }

  /** The terms of ∫₀ʰ exp(G s) g ds, over `share`. */
  driftTerms(g: Dense): Dense[] {
    return this.series(combine(2 ** -this.halvings, g, 0, g), (term) => product(this.scaled, term), 1);
  }

  /** The terms of ∫₀ʰ exp(G s) C exp(G s)ᵀ ds, over `share`. */
  noiseTerms(diffusion: Dense): Dense[] {
    const next = (term: Dense): Dense => {
      const half = product(this.scaled, term);
      return combine(1, half, 1, half.t.clone());
    };
    return this.series(combine(2 ** -this.halvings, diffusion, 0, diffusion), next, 1);
  }

  /** What `terms` add up to over a whole step, given how a transition carries what has been gathered. */
  overOneStep(terms: readonly Dense[], carry: (transition: Dense, gathered: Dense) => Dense): Dense {
    let [transition, gathered] = [this.transition(1), evaluate(terms, 1)];
    for (let i = 0; i < this.halvings; i++) {
      gathered = combine(1, gathered, 1, carry(transition, gathered));
      transition = product(transition, transition);
    }
    return gathered;
  }

  noiseOverOneStep(diffusion: Dense): Dense {
    return this.overOneStep(this.noiseTerms(diffusion), (f, q) => product(product(f, q), f.t));
  }

  /** The g whose drift over one step is `drift`. */
  solveDrift(drift: Float64Array): Dense {
    const { rows } = this.generator;
    return solve(this.overOneStep(this.driftTerms(identity(rows)), product), dense(rows, 1, drift.slice()));
  }

  /** The C whose noise over one step is `noise`. The map is linear; a Lyapunov equation would be singular at weight 1. */
  solveDiffusion(noise: Dense): Dense {
    const { rows } = noise;
    const entries = Array.from({ length: rows }, (_, i) => Array.from({ length: i + 1 }, (_, j) => [i, j])).flat();
    const symmetric = (valueAt: (entry: number) => number): Dense => {
      const matrix = dense(rows, rows);
      entries.forEach(([i, j], entry) => {
        matrix.data[i * rows + j] = matrix.data[j * rows + i] = valueAt(entry);
      });
      return matrix;
    };
    const lower = (matrix: Dense): Float64Array => Float64Array.from(entries, ([i, j]) => matrix.get(i, j));
    const images = dense(entries.length, entries.length);
    for (let unit = 0; unit < entries.length; unit++) {
      images.data.set(lower(this.noiseOverOneStep(symmetric((entry) => +(entry === unit)))), unit * entries.length);
    }
    const solution = solve(images.t, dense(entries.length, 1, lower(noise)));
    return symmetric((entry) => solution.get(entry, 0));
  }

  /** Term k is next^k(first) / (k + `shift`)!. */
  private series(first: Dense, next: (term: Dense) => Dense, shift: number): Dense[] {
    const terms = [first];
    for (let k = 1; k < TAYLOR_TERMS; k++) {
      const term = next(terms[k - 1]);
      terms.push(combine(1 / (k + shift), term, 0, term));
    }
    return terms;
  }
}

/** factor · Σ terms[k] · xᵏ. */
function evaluate(terms: readonly Dense[], x: number, factor = 1): Dense {
  const sum = dense(terms[0].rows, terms[0].columns);
  for (let k = 0, power = factor; k < terms.length; k++, power *= x) {
    const { data } = terms[k];
    for (let at = 0; at < data.length; at++) sum.data[at] += power * data[at];
  }
  return sum;
}

/** `diffusion`, cleared of rounding error where a state has no noise, if it is semidefinite and still gives `noise`. */
function validDiffusion(flow: ShortFlow, diffusion: Dense, noise: Dense): Dense | undefined {
  const { rows } = noise;
  const scales = Float64Array.from({ length: rows }, (_, i) => Math.sqrt(noise.get(i, i)));
  const scaleAt = (at: number): number => scales[Math.floor(at / rows)] * scales[at % rows];
  const cleared = dense(
    rows,
    rows,
    diffusion.data.map((x, at) => (scaleAt(at) === 0 ? 0 : x)),
  );
  const padded = cleared.data.map((x, at) => (at % (rows + 1) === 0 ? x + TOLERANCE * (Math.abs(x) + scaleAt(at)) : x));
  if (cholesky(dense(rows, rows, padded)).indefinite >= 0) return undefined;
  const slack = 1e-14 * norm(noise);
  const gives = (x: number, at: number): boolean => Math.abs(x - noise.data[at]) <= 1e-8 * scaleAt(at) + slack;
  return flow.noiseOverOneStep(cleared).data.every(gives) ? cleared : undefined;
}

/**
 * The moves over fractions of a step of the process in continuous time whose whole step is `step`,
 * or the reason why there is none. `names` are its variables.
 */
export function continuousVersion(step: Move, names: string): ((fraction: number) => Move) | string {
  const { size } = step.covariance;
  if (size > LARGEST_SIZE) return `times between steps are offered for up to ${LARGEST_SIZE} linked variables`;
  const generator = logarithm(dense(size, size, step.transition));
  if (!generator)
    return `the transition of ${names} has a real eigenvalue of 0 or below, so it has no real fractional power`;
  const flow = new ShortFlow(generator);
  const noise = dense(size, size, covarianceOf(step.covariance));
  const diffusion = validDiffusion(flow, flow.solveDiffusion(noise), noise);
  if (!diffusion) return `no noise in continuous time adds up to the variances that ${names} gain in a step`;
  const [driftTerms, noiseTerms] = [flow.driftTerms(flow.solveDrift(step.mean)), flow.noiseTerms(diffusion)];
  return (fraction) => {
    let [share, doublings] = [fraction * 2 ** flow.halvings, 0];
    for (; share > 1; doublings++) share /= 2;
    let move: Move = {
      transition: flow.transition(share).data,
      mean: evaluate(driftTerms, share, share).data,
      covariance: factorOf(size, evaluate(noiseTerms, share, share).data),
    };
    for (; doublings > 0; doublings--) move = compose(move, move);
    return move;
  };
}
