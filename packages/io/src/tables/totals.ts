import { quote } from "../text";

const TOTAL = /^(?:(?:grand |sub-?)?totals?|sum|average|gesamt|summe|totaal|totale):?$/i;

export const isTotal = (cell: string): boolean => TOTAL.test(cell);

/** The group that a spreadsheet's subtotal is about, as in "North Total" or "Total North". */
export function subtotalledGroup(cell: string): string | undefined {
  if (!cell.includes(" ")) return undefined;
  const [first, last] = [cell.indexOf(" "), cell.lastIndexOf(" ")];
  if (isTotal(cell.slice(last + 1))) return cell.slice(0, last);
  return isTotal(cell.slice(0, first)) ? cell.slice(first + 1) : undefined;
}

export function totalsReason(column: string, cell: string, howToKeep?: string): string {
  const skip = `add data: { skip: { ${quote(column)}: [${quote(cell)}] } } to the model`;
  return `${quote(cell)} looks like a totals row; to leave it out, ${skip}${howToKeep ? `, and to keep it, ${howToKeep}` : ""}`;
}
