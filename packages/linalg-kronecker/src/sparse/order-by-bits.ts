import { degreeOf, type Graph } from "./graph";
import { beatsDense, type Groups } from "./groups";

const MOST_NODES: number = 8192;

/** Whether a row of bits for each node is at most a few times as long as its list of neighbours. */
export function suitsBits({ labels, neighbours }: Graph): boolean {
  return labels.length <= MOST_NODES && labels.length ** 2 <= 128 * neighbours.length;
}

/** Minimum degree on a matrix of bits, one group at a time. Degrees are counted only when they might be the least. */
export function eliminateOnBits(graph: Graph): { groups: Groups; tail: Int32Array } {
  const matrix = new BitMatrix(graph);
  const size = graph.labels.length;
  // Lower bounds on the degrees. A node that is gone, or was found better left to the tail, has `size`.
  const least = graph.labels.map((_, v) => degreeOf(graph, v));
  const group = new Int32Array(size);
  const widths: number[] = [];
  const heights: number[] = [];
  const rows: number[] = [];
  let remaining = size;
  for (let lowest = 0; lowest < size; lowest = least.reduce((a, b) => Math.min(a, b), size)) {
    const highest = Math.min(lowest + (lowest >> 3) + 1, size - 1);
    for (let v = 0; v < size; v++) {
      if (least[v] > highest) continue;
      least[v] = matrix.degree(v);
      if (least[v] > highest) continue;
      const height = least[v] + 1;
      const width = matrix.gather(v, group, height);
      for (let k = 0; k < width; k++) least[group[k]] = size;
      if (!beatsDense(width, height - width, remaining)) {
        // Single nodes of a higher degree would lose too, and a wide group is rare among them.
        if (width === 1 && 2 * height > remaining) least.fill(size);
        continue;
      }
      matrix.eliminate(group, width, height);
      for (let k = width; k < height; k++) {
        const u = group[k];
        if (least[u] < size) least[u] = Math.max(least[u] - width, height - width - 1);
      }
      for (let k = 0; k < height; k++) rows.push(graph.labels[group[k]]);
      widths.push(width);
      heights.push(height);
      remaining -= width;
    }
  }
  return {
    groups: { widths: new Int32Array(widths), heights: new Int32Array(heights), rows: new Int32Array(rows) },
    tail: graph.labels.filter((_, v) => matrix.isAlive(v)),
  };
}

/** Row v marks v and its neighbours. Marks of eliminated nodes stay, and are masked on reading. */
class BitMatrix {
  private readonly words: number;
  private readonly bits: Int32Array;
  private readonly alive: Int32Array;

  constructor({ labels, starts, neighbours }: Graph) {
    const words = (labels.length + 31) >> 5;
    const bits = new Int32Array(labels.length * words);
    for (let v = 0; v < labels.length; v++) {
      bits[v * words + (v >> 5)] |= 1 << v;
      for (let p = starts[v]; p < starts[v + 1]; p++) bits[v * words + (neighbours[p] >> 5)] |= 1 << neighbours[p];
    }
    this.words = words;
    this.bits = bits;
    this.alive = new Int32Array(words).fill(-1);
  }

  isAlive(v: number): boolean {
    return (this.alive[v >> 5] & (1 << v)) !== 0;
  }

  degree(v: number): number {
    const { words, bits, alive } = this;
    let count = -1;
    for (let w = 0; w < words; w++) count += countBits(bits[v * words + w] & alive[w]);
    return count;
  }

  /** Lists first the nodes whose neighbourhood lies within that of v, then the rest of it. Returns the first number. */
  gather(v: number, group: Int32Array, height: number): number {
    const { words, bits, alive } = this;
    let front = 0;
    let back = height;
    group[front++] = v;
    for (let w = 0; w < words; w++) {
      for (let word = bits[v * words + w] & alive[w]; word !== 0; word &= word - 1) {
        const u = 32 * w + 31 - Math.clz32(word & -word);
        if (u !== v) group[this.isWithin(u, v) ? front++ : --back] = u;
      }
    }
    return front;
  }

  /** Removes the first `width` nodes of a gathered group and joins the others. */
  eliminate(group: Int32Array, width: number, height: number): void {
    const { words, bits, alive } = this;
    for (let k = 0; k < width; k++) alive[group[k] >> 5] &= ~(1 << group[k]);
    for (let w = 0; w < words; w++) {
      const word = bits[group[0] * words + w] & alive[w];
      if (word !== 0) for (let k = width; k < height; k++) bits[group[k] * words + w] |= word;
    }
  }

  private isWithin(u: number, v: number): boolean {
    const { words, bits, alive } = this;
    for (let w = 0; w < words; w++) if ((bits[u * words + w] & ~bits[v * words + w] & alive[w]) !== 0) return false;
    return true;
  }
}

function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
