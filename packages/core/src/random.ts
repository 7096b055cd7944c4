import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** A seeded stream of random numbers. */
export interface Random {
  /** Uniform on [0, 1). */
  uniform(): number;
  /** Standard normal. */
  normal(): number;
  /** An index, with probability in proportion to its weight. */
  choose(weights: ArrayLike<number>): number;
}

export function seededRandom(seed = 1): Random {
  const generator = xoroshiro128plus(seed);
  // The first numbers of neighbouring seeds are alike until the state is mixed.
  generator.jump();
  const uniform = (): number => uniformFloat64(generator);
  return {
    uniform,
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    choose(weights) {
      let total = 0;
      for (let i = 0; i < weights.length; i++) total += weights[i];
      let rest = uniform() * total;
      let chosen = 0;
      for (let i = 0; i < weights.length && rest >= 0; i++) {
        if (weights[i] > 0) chosen = i;
        rest -= weights[i];
      }
      return chosen;
    },
  };
}
