const SHARED_LENGTH = 2 ** 16;

/** Gives an array of at least the length, with any content, that is valid until the next call. */
function scratchOf<T>(make: (length: number) => T): (length: number) => T {
  let shared: T | undefined;
  return (length) => {
    if (length > SHARED_LENGTH) return make(length);
    shared ??= make(SHARED_LENGTH);
    return shared;
  };
}

export const scratchIndices: (length: number) => Int32Array = scratchOf((length) => new Int32Array(length));
export const scratchJoint: (length: number) => Float64Array = scratchOf((length) => new Float64Array(length));
