import { applyChange, congruence, indexInKernel, quadraticForms, type SymmetricSteps } from "@liftpgm/linalg-kronecker";
import { logDensity, needsLogarithm } from "../log-density";
import { FADING, FINISHED, MOST_AT_ONCE, type Room, WORST_CANCELLATION } from "../room";

/* The loops for any even number of states. What takes O(n²) is left to the SIMD kernel. */

export function filter(room: Room, start: number, stop: number, limit: number): number {
  const { size, floors, values, channels, requested, loadings, offsets, noises } = room;
  const { moveAt, forward, gains, forms, from, end, keeps } = room;
  const covariance = room.covariance as SymmetricSteps;
  const { u: spread, w: pull, diagonal } = covariance;
  const [movesAt, loadingsAt, formsAt] = [room.moves, loadings, forms].map(indexInKernel);
  const spreadAt = indexInKernel(spread);
  // A run that gave up may have left a change behind.
  spread.fill(0);
  pull.fill(0);
  let count = 0;
  let product = 1;
  let logVariances = 0;
  let squares = 0;
  for (let event = start; event < stop; event++) {
    const move = moveAt[event - start];
    congruence(covariance, movesAt + move, false, movesAt + move + size * size);
    const value = values[event];
    const observed = !Number.isNaN(value);
    const fading = observed && move > 0 ? FADING : 1;
    for (let i = 0; i < size; i++) {
      const variance = diagonal[i] + floors[i];
      const peak = forward[size + i];
      if (move > 0 && !(peak <= limit * variance)) return event;
      forward[size + i] = Math.max(variance, fading * peak);
    }
    if (observed) {
      const channel = channels[event];
      quadraticForms(covariance, 1, loadingsAt + channel * size, spreadAt, formsAt);
      const total = forms[1] + noises[channel];
      if (!(forms[2] < limit * total)) return event;
      const precision = 1 / total;
      const innovation = value - offsets[channel] - forms[0];
      const gain = keeps ? (event - from) * (size + 2) : 0;
      for (let i = 0; i < size; i++) {
        const share = spread[i] * precision;
        forward[i] += share * innovation;
        pull[i] = -0.5 * share;
        gains[gain + i] = share;
      }
      gains[gain + size] = precision;
      gains[gain + size + 1] = innovation * precision;
      squares += innovation * precision * innovation;
      product *= total;
      count++;
      if (needsLogarithm(product)) {
        logVariances += Math.log(product);
        product = 1;
      }
    }
    if (room.request === end || requested[room.request] !== event) continue;
    if (observed) applyChange(covariance);
    while (room.request < end && requested[room.request] === event) if (!answerFiltered(room, event)) return event;
  }
  applyChange(covariance);
  room.logLikelihood += logDensity(count, logVariances + Math.log(product), squares);
  return FINISHED;
}

export function smooth(room: Room, start: number, stop: number): number {
  const { size, values, channels, requested, loadings, moveAt, backward, gains } = room;
  const { forms, from, first } = room;
  const information = room.information as SymmetricSteps;
  const { u, w, diagonal } = information;
  const [movesAt, gainsAt, formsAt] = [room.moves, gains, forms].map(indexInKernel);
  const wAt = indexInKernel(w);
  for (let event = stop - 1; event >= start; event--) {
    while (room.request > first && requested[room.request - 1] === event)
      if (!answerSmoothed(room, event)) return event;
    if (!Number.isNaN(values[event])) {
      const gain = (event - from) * (size + 2);
      const loading = channels[event] * size;
      quadraticForms(information, 1, gainsAt + gain, wAt, formsAt);
      const weight = 0.5 * (forms[1] + gains[gain + size]);
      const surprise = gains[gain + size + 1] - forms[0];
      for (let i = 0; i < size; i++) {
        const h = loadings[loading + i];
        u[i] = h;
        w[i] = weight * h - w[i];
        backward[i] += surprise * h;
      }
    }
    // The table's first move has neither noise nor drift.
    congruence(information, movesAt + moveAt[event - start], true, movesAt + size * size);
    for (let i = 0; i < size; i++) if (diagonal[i] > backward[size + i]) backward[size + i] = diagonal[i];
  }
  return FINISHED;
}

/** Writes the filtered moments of the next requests at an event, and says whether they are accurate. */
function answerFiltered(room: Room, event: number): boolean {
  const { size, requested, asked, slots, means, variances, loadings, magnitudes } = room;
  const { gathered, gatheredChannels, forms, end } = room;
  const { request } = room;
  let count = 0;
  for (; count < MOST_AT_ONCE && request + count < end && requested[request + count] === event; count++) {
    const channel = asked[request + count];
    if (gatheredChannels[count] === channel) continue;
    gatheredChannels[count] = channel;
    for (let i = 0; i < size; i++) gathered[count * size + i] = loadings[channel * size + i];
  }
  const held = request - room.first;
  quadraticForms(
    room.covariance as SymmetricSteps,
    count,
    room.gatheredAt,
    room.spreadsAt + (room.keeps ? held * size : 0),
    room.formsAt,
  );
  for (let k = 0; k < count; k++) {
    const slot = slots[request + k];
    const variance = forms[3 * k + 1];
    const magnitude = forms[3 * k + 2];
    if (!(magnitude <= WORST_CANCELLATION * variance)) return false;
    means[slot] = forms[3 * k];
    variances[slot] = variance;
    magnitudes[held + k] = magnitude;
  }
  room.request += count;
  return true;
}

/** Smooths the last requests at an event, and says whether they are accurate. */
function answerSmoothed(room: Room, event: number): boolean {
  const { size, requested, slots, means, variances, joint, magnitudes, forms } = room;
  const { first } = room;
  let request = room.request - 1;
  while (room.request - request < MOST_AT_ONCE && request > first && requested[request - 1] === event) request--;
  const count = room.request - request;
  const held = request - first;
  quadraticForms(
    room.information as SymmetricSteps,
    count,
    room.spreadsAt + held * size,
    room.productsAt + (joint ? held * size : 0),
    room.formsAt,
  );
  for (let k = 0; k < count; k++) {
    const slot = slots[request + k];
    const variance = variances[slot] - forms[3 * k + 1];
    if (!(magnitudes[held + k] + forms[3 * k + 2] <= WORST_CANCELLATION * variance)) return false;
    means[slot] += forms[3 * k];
    variances[slot] = variance;
  }
  room.request = request;
  return true;
}
