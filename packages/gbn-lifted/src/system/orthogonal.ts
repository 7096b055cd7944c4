import { addScaled, dot } from "./vectors";

/** A row without noise depends on earlier ones if no more than this share of its length is left. */
const DEPENDENT = 1e-12;

/** Gram-Schmidt, run twice on each vector: vector i = Σ `coordinates[i][j]` · `basis[j]`. */
export class Orthogonalisation {
  readonly basis: Float64Array[] = [];
  /** For an independent vector the last coordinate is its pivot. */
  readonly coordinates: Float64Array[] = [];
  readonly isIndependent: boolean[] = [];

  /** Takes over `vector`. @param mayDepend Whether it can lie in the span of the earlier ones at all. */
  add(vector: Float64Array, mayDepend: boolean): void {
    const rank = this.basis.length;
    const coordinates = new Float64Array(rank + 1);
    const before = Math.sqrt(dot(vector, vector));
    this.remove(vector, coordinates);
    const pivot = Math.sqrt(dot(vector, vector));
    const isIndependent = pivot > (mayDepend ? DEPENDENT * before : 0);
    this.coordinates.push(coordinates);
    this.isIndependent.push(isIndependent);
    if (!isIndependent) return;
    coordinates[rank] = pivot;
    for (let i = 0; i < vector.length; i++) vector[i] /= pivot;
    this.basis.push(vector);
  }

  /** Leaves in `vector` the part that is orthogonal to the basis, and adds the rest to `coordinates`. */
  remove(vector: Float64Array, coordinates?: Float64Array): void {
    const { basis } = this;
    for (let pass = 0; pass < 2; pass++) {
      for (let j = 0; j < basis.length; j++) {
        const coordinate = dot(vector, basis[j]);
        if (coordinate !== 0) addScaled(vector, -coordinate, basis[j]);
        if (coordinates) coordinates[j] += coordinate;
      }
    }
  }

  /**
   * Forward substitution, from a value per vector to an innovation per basis vector. What is left in `values` of a
   * dependent vector is its disagreement with the earlier ones.
   */
  forward(values: Float64Array, innovations: Float64Array): void {
    for (let i = 0, rank = 0; i < values.length; i++) {
      const coordinates = this.coordinates[i];
      let rest = values[i];
      for (let j = 0; j < rank; j++) rest -= coordinates[j] * innovations[j];
      values[i] = rest;
      if (this.isIndependent[i]) innovations[rank] = rest / coordinates[rank++];
    }
  }

  /** The transpose of `forward`, which uses up `innovations`. A dependent vector gets 0. */
  backward(innovations: Float64Array, values: Float64Array): void {
    for (let i = values.length - 1, rank = this.basis.length; i >= 0; i--) {
      const coordinates = this.coordinates[i];
      const value = this.isIndependent[i] ? innovations[--rank] / coordinates[rank] : 0;
      values[i] = value;
      for (let j = 0; j < rank; j++) innovations[j] -= coordinates[j] * value;
    }
  }
}
