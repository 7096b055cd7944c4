import { expFrom, expm1 } from "../../blocks/expm1";
import { logDensity, needsLogarithm } from "../log-density";
import { FINISHED, type Room } from "../room";

/** The smoother gives up once its gains have magnified a rounding error by this much, as where the state decays without noise. */
const WORST_MAGNIFICATION = 1e4;

/*
 * The loops for one state. Every update is a weighted mean, so nothing cancels.
 * In place of its gain, each event keeps its filtered mean and variance.
 */

/**
 * The variance is held as `scaled` / `product`, where `product` is that of the innovations' variances so far. Both
 * then change linearly, and no event waits for the division of the one before.
 */
export function filter(room: Room, start: number, stop: number): number {
  const { values, channels, loadings, offsets, noises, moves, moveAt, forward } = room;
  const { from, keeps, gains: trail } = room;
  const stores = keeps || room.request < room.end;
  const { steps, relaxation } = room;
  const tabled = relaxation === undefined;
  // The plus signs keep the numbers unboxed in the loop.
  const rate = +(relaxation?.rate ?? 0);
  const spread = +(relaxation?.spread ?? 0);
  const pull = +(relaxation?.pull ?? 0);
  const isWalk = rate === 0;
  let previous = steps[start === room.origin ? start : start - 1];
  let gap = 0;
  let weight = 1;
  let added = 0;
  let drift = 0;
  let mean = forward[0];
  let scaled = forward[2];
  let product = 1;
  let reciprocal = 1;
  let count = 0;
  let logVariances = 0;
  let squares = 0;
  for (let event = start; event < stop; event++) {
    if (tabled) {
      const move = moveAt[event - start];
      weight = moves[move];
      added = moves[move + 1];
      drift = moves[move + 2];
    } else if (steps[event] - previous !== gap) {
      gap = steps[event] - previous;
      const growth = isWalk ? gap : expm1(rate * gap);
      if (!isWalk) weight = expFrom(rate * gap, growth);
      added = spread * growth * (isWalk ? 1 : growth + 2);
      drift = pull * growth;
    }
    previous = steps[event];
    mean = weight * mean + drift;
    scaled = weight * weight * scaled + added * product;
    const value = values[event];
    if (!Number.isNaN(value)) {
      const channel = channels[event];
      const loading = loadings[channel];
      const noise = noises[channel];
      const signal = value - offsets[channel];
      const before = product;
      product = loading * loading * scaled + noise * before;
      reciprocal = 1 / product;
      const precision = before * reciprocal;
      const innovation = signal - loading * mean;
      mean = noise * precision * mean + loading * scaled * reciprocal * signal;
      squares += innovation * precision * innovation;
      count++;
      if (needsLogarithm(product)) {
        logVariances += Math.log(product);
        scaled *= reciprocal;
        product = reciprocal = 1;
      }
      scaled *= noise;
    }
    if (stores) {
      trail[2 * (event - from)] = mean;
      trail[2 * (event - from) + 1] = scaled * reciprocal;
    }
  }
  forward[0] = mean;
  forward[2] = scaled * reciprocal;
  room.logLikelihood += logDensity(count, logVariances + Math.log(product), squares);
  if (room.filtered && stop === room.to) answer(room);
  return FINISHED;
}

/** Its state has the smoothed moments at the next event, less the drift, and the move to it; all 0 at the end. */
export function smooth(room: Room, start: number, stop: number): number {
  const { moves, moveAt, backward, from, gains: trail } = room;
  let mean = backward[0];
  let variance = backward[1];
  let weight = backward[2];
  let noise = backward[3];
  let magnification = backward[4];
  for (let event = stop - 1; event >= start; event--) {
    const at = 2 * (event - from);
    const spread = weight * trail[at + 1];
    const predicted = weight * spread + noise;
    const gain = predicted === 0 ? 0 : spread / predicted;
    const own = predicted === 0 ? 1 : noise / predicted;
    mean = own * trail[at] + gain * mean;
    variance = own * trail[at + 1] + gain * gain * variance;
    trail[at] = mean;
    trail[at + 1] = variance;
    magnification *= Math.abs(gain);
    if (magnification < 1) magnification = 1;
    else if (!(magnification <= WORST_MAGNIFICATION)) return event;
    const move = moveAt[event - start];
    weight = moves[move];
    noise = moves[move + 1];
    mean -= moves[move + 2];
  }
  backward[0] = mean;
  backward[1] = variance;
  backward[2] = weight;
  backward[3] = noise;
  backward[4] = magnification;
  if (start === from) answer(room);
  return FINISHED;
}

/** Answers all the chunk's requests from the trail. */
function answer(room: Room): void {
  const { requested, asked, slots, means, variances, loadings, from, first } = room;
  const { end, gains: trail } = room;
  for (let request = first; request < end; request++) {
    const loading = loadings[asked[request]];
    const at = 2 * (requested[request] - from);
    means[slots[request]] = loading * trail[at];
    variances[slots[request]] = loading * loading * trail[at + 1];
  }
}
