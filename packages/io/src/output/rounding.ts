import type { ShownCell } from "./aligned";
import type { Summary } from "./summary";

/** Rounds all to where the standard deviation has four digits, so that a narrow interval far from 0 still shows. */
export function summaryCells(summary: Summary): ShownCell[] {
  const [mean, sd] = summary;
  if (sd === 0) return [String(Number(mean.toPrecision(12))), "0", undefined, undefined];
  const decimals = Math.max(0, 3 - Math.floor(Math.log10(sd)));
  if (decimals > 12 || Math.abs(mean) + sd > 1e15) return summary;
  return summary.map((value) => (value === undefined ? value : { value, decimals }));
}

/** Six decimals, so that a column lines up. Certainty stays 0 or 1, and a small chance keeps its digits. */
export function probabilityCell(value: number): ShownCell {
  if (value === 0 || value === 1) return value;
  return value < 1e-4 ? value.toExponential(2) : { value, decimals: 6 };
}
