import { quote } from "../text";

const TOTAL = /^(?:(?:grand |sub-?)?totals?|sum|average|gesamt|summe|totaal|totale):?$/i;

export const isTotal = (cell: string): boolean => TOTAL.test(cell);

export function totalsReason(column: string, cell: string, howToKeep?: string): string {
  const skip = `add data: { skip: { ${quote(column)}: [${quote(cell)}] } } to the model`;
  return `${quote(cell)} looks like a totals row; to leave it out, ${skip}${howToKeep ? `, and to keep it, ${howToKeep}` : ""}`;
}
