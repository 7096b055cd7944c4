import { POWERS_OF_TEN } from "../powers";

const ZERO = 48;
const POINT = 46;
/** 2^27 + 1, which splits a double into halves whose products are exact (Dekker, 1971). */
const SPLITTER = 134_217_729;
/** Far above the rounding error of `low`. A closer call is left to `String`. */
const MARGIN = 1e-6;
const TENTHS = Float64Array.of(1, 0.1, 0.01);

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

/** The characters of 0000 to 9999, as little-endian words. */
const FOUR_DIGITS = new Int32Array(10_000);

/** Called before the first number is written, and not as the module loads, which keeps start-up short. */
export function prepareDigits(): void {
  if (FOUR_DIGITS[0] !== 0) return;
  const pairs = Array.from({ length: 100 }, (_, n) => ZERO + Math.floor(n / 10) + ((ZERO + (n % 10)) << 8));
  for (let n = 0; n < 10_000; n++) FOUR_DIGITS[n] = pairs[(n / 100) | 0] | (pairs[n % 100] << 16);
}

function writeEightDigits(value: number, out: DataView, start: number): void {
  const high = (value / 10_000) | 0;
  out.setInt32(start, FOUR_DIGITS[high], true);
  out.setInt32(start + 4, FOUR_DIGITS[value - 10_000 * high], true);
}

export function digitCount(whole: number): number {
  let count = 1;
  while (whole >= POWERS_OF_TEN[count]) count++;
  return count;
}

/** Writes the last `count` digits of a whole number below 2^31, and returns where they end. */
export function writeDigits(whole: number, count: number, out: DataView, start: number): number {
  for (let at = start + count - 1, rest = whole | 0; at >= start; at--) {
    const next = (rest / 10) | 0;
    out.setUint8(at, ZERO + rest - 10 * next);
    rest = next;
  }
  return start + count;
}

/**
 * Writes the characters of `String(x)` at `start`, several times faster, for x from 1e-6 to 1e15. Needs 26 bytes.
 * It scales x to 17 digits without error, then takes the roundest whole number that is nearer to x than to any other double.
 * @returns Where the text ends, or -1 for a number that is left to `String`.
 */
export function writeShortest(x: number, out: DataView, start: number): number {
  if (!(x >= 1e-6 && x < 1e15)) return -1;
  let shift = 16;
  while (x * POWERS_OF_TEN[shift] >= 1e17) shift--;
  while (x * POWERS_OF_TEN[shift] < 1e16) shift++;
  const scale = POWERS_OF_TEN[shift];
  const scaled = x * scale;
  // The 17 digits are high · 1e8 + low, where low may stray a little outside its eight.
  let high = (scaled * 1e-8) | 0;
  const low = scaled - high * 1e8 + productError(x, scale, scaled);
  const reach = gapAbove(x) * 0.5 * scale;
  let rounded = 0;
  for (let dropped = 2; ; dropped--) {
    if (dropped < 0) return -1;
    const unit = POWERS_OF_TEN[dropped];
    rounded = Math.floor(low * TENTHS[dropped] + 0.5) * unit;
    const distance = Math.abs(rounded - low);
    if (distance > reach + MARGIN) continue;
    if (distance > reach - MARGIN || distance > 0.5 * unit - MARGIN) return -1;
    break;
  }
  let rest = rounded | 0;
  if (rest < 0 || rest >= 1e8) {
    high += Math.sign(rest);
    rest -= Math.sign(rest) * 1e8;
  }
  if (high < 1e8 || high >= 1e9) return -1;

  // The digits go one place to the right, or behind "0.00", and those of the whole part then move back.
  const whole = 17 - shift;
  const first = start + (whole > 0 ? 1 : 2 - whole);
  writeEightDigits(0, out, start);
  const leading = (high / 100_000_000) | 0;
  out.setUint8(first, ZERO + leading);
  writeEightDigits((high - 100_000_000 * leading) | 0, out, first + 1);
  writeEightDigits(rest | 0, out, first + 9);
  for (let i = 0; i < whole; i++) out.setUint8(start + i, out.getUint8(first + i));
  out.setUint8(start + Math.max(whole, 1), POINT);
  let end = first + 17;
  while (out.getUint8(end - 1) === ZERO) end--;
  return out.getUint8(end - 1) === POINT ? end - 1 : end;
}
