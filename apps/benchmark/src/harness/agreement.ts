/** Shows that two sides gave the same answers. */
export interface Agreement {
  /** The largest difference, relative to the larger of 1 and the reference value. */
  readonly difference: number;
  readonly tolerance: number;
}

type Numbers = number | ArrayLike<number>;

const listOf = (numbers: Numbers): ArrayLike<number> => (typeof numbers === "number" ? [numbers] : numbers);

/** Throws unless the answers agree, since the time of a wrong answer means nothing. */
export function agree(ours: Numbers, reference: Numbers, tolerance = 1e-8): Agreement {
  const [a, b] = [listOf(ours), listOf(reference)];
  if (a.length !== b.length || a.length === 0)
    throw new Error(`${a.length} answers can't be compared with ${b.length}`);
  let difference = 0;
  for (let i = 0; i < a.length; i++) {
    difference = Math.max(difference, Math.abs(a[i] - b[i]) / Math.max(1, Math.abs(b[i])));
    if (!(difference <= tolerance))
      throw new Error(`the answers differ at index ${i}: ours ${a[i]}, reference ${b[i]}`);
  }
  return { difference, tolerance };
}
