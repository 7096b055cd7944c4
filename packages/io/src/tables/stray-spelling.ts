import type { CodedColumn } from "@liftpgm/core";

/** Codes such as `aB3x` and genotypes such as `Aa` mean their case. A word doesn't. */
const isWord = (name: string): boolean => !/\d/.test(name) && /\p{L}{4}/u.test(name);
/** A spelling is a slip if another has this many times its rows. */
const RARER = 4;

const plainly = (name: string): string => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");

/** A label that is a rare way to type a common one: in another case or width, or with more spaces or a full stop. */
export function straySpelling({ labels, codes }: CodedColumn): { stray: number; usual: string } | undefined {
  const rows = new Int32Array(labels.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) rows[codes[row]]++;
  const most = rows.reduce((a, b) => Math.max(a, b), 0);
  if (!rows.some((count) => RARER * count <= most)) return undefined;
  const seen = new Map<string, number>();
  for (let code = 0; code < labels.length; code++) {
    if (!isWord(labels[code])) continue;
    const other = seen.getOrInsert(plainly(labels[code]), code);
    const [stray, usual] = rows[code] < rows[other] ? [code, other] : [other, code];
    if (RARER * rows[stray] <= rows[usual]) return { stray, usual: labels[usual] };
  }
  return undefined;
}
