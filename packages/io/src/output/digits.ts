import { POWERS_OF_TEN } from "../powers";

const ZERO = 48;
const POINT = 46;
/** 2^27 + 1, which splits a double into halves whose products are exact (Dekker, 1971). */
const SPLITTER = 134_217_729;
/** Far above the rounding error of `low`. A closer call is left to `String`. */
const MARGIN = 1e-6;

/** a · b − product, exactly. */
function productError(a: number, b: number, product: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  return aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** The distance to the next double: just over 2^-53 x is between half a step and one, so the sum rounds to one. */
function gapAbove(x: number): number {
  return x + x * 1.1102230246251568e-16 - x;
}

/** Writes the last `count` digits of a 32-bit `value`, ending before `end`. */
function writeDigits(value: number, count: number, out: Uint8Array, end: number): void {
  for (let at = end - 1, rest = value | 0; at >= end - count; at--) {
    const next = (rest / 10) | 0;
    out[at] = ZERO + rest - 10 * next;
    rest = next;
  }
}

/**
 * Writes the characters of `String(x)` at `out[start]`, several times faster, for x from 1e-6 to 1e15. Needs 26 bytes.
 * It scales x to 17 digits without error, then takes the roundest whole number that is nearer to x than to any other double.
 * @returns Where the text ends, or -1 for a number that is left to `String`.
 */
export function writeShortest(x: number, out: Uint8Array, start: number): number {
  if (!(x >= 1e-6 && x < 1e15)) return -1;
  let shift = 16;
  while (x * POWERS_OF_TEN[shift] >= 1e17) shift--;
  while (x * POWERS_OF_TEN[shift] < 1e16) shift++;
  const scale = POWERS_OF_TEN[shift];
  const scaled = x * scale;
  let high = Math.floor(scaled / 1e8);
  const low = scaled - high * 1e8 + productError(x, scale, scaled);
  const reach = (gapAbove(x) / 2) * scale;
  let rounded = Number.NaN;
  for (let unit = 100; unit >= 1 && Number.isNaN(rounded); unit /= 10) {
    const nearest = Math.floor(low / unit + 0.5) * unit;
    const distance = Math.abs(nearest - low);
    if (Math.abs(distance - reach) < MARGIN) return -1;
    if (distance < reach && unit / 2 - distance < MARGIN) return -1;
    if (distance < reach) rounded = nearest;
  }
  const carry = Math.floor(rounded / 1e8);
  high += carry;
  if (!(high >= 1e8 && high < 1e9)) return -1;

  // The digits go one place to the right, or behind "0.00", and those of the whole part then move back.
  const whole = 17 - shift;
  const first = start + (whole > 0 ? 1 : 2 - whole);
  for (let at = start; at < first; at++) out[at] = ZERO;
  writeDigits(high, 9, out, first + 9);
  writeDigits(rounded - carry * 1e8, 8, out, first + 17);
  for (let i = 0; i < whole; i++) out[start + i] = out[first + i];
  out[start + Math.max(whole, 1)] = POINT;
  let end = first + 17;
  while (out[end - 1] === ZERO) end--;
  return out[end - 1] === POINT ? end - 1 : end;
}
