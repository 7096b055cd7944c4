import { type CodedColumn, EvidenceError } from "@liftpgm/core";
import type { TableLayout } from "./header";
import { straySpelling } from "./stray-spelling";
import type { ReadTable } from "./table";
import { isTotal, subtotalledGroup, totalsReason } from "./totals";

const WHOLE_WITH_POINT = /^(-?\d+)[.,]0+$/;

/** Refuses a last row that is called Total in a column that the model doesn't read. */
function checkLastRow({ source, lines, ignored: [column], lastIgnoredCell }: ReadTable): void {
  if (!isTotal(lastIgnoredCell)) return;
  const { codes } = column.read();
  if (codes.indexOf(codes[codes.length - 1]) < codes.length - 1) return;
  const reason = totalsReason(column.name, lastIgnoredCell, "name that column in data.ignore");
  throw new EvidenceError(reason, { source, line: lines[lines.length - 1] });
}

/** Refuses what would silently become a member of its own: a totals row, `1.0` beside `1`, a slip in a name. */
export function checkMembers(tables: readonly ReadTable[], { columns }: TableLayout): void {
  tables.forEach(checkLastRow);
  for (const { name, role, type, labels } of columns) {
    if (role !== "argument" || type !== "text" || labels) continue;
    const found = tables.flatMap((table) =>
      table.columns.flatMap(([header, column]) => (header === name ? [{ table, ...(column as CodedColumn) }] : [])),
    );
    let members: Set<string> | undefined;
    const isMember = (text: string | undefined): boolean => {
      if (text === undefined) return false;
      members ??= new Set(found.flatMap((column) => column.labels));
      return members.has(text);
    };
    for (const { table, labels, codes } of found) {
      const refuse = (code: number, reason: string): never => {
        throw new EvidenceError(reason, { source: table.source, line: table.lines[codes.indexOf(code)] });
      };
      const refuseBoth = (usual: string, code: number): never =>
        refuse(
          code,
          `${name} has both "${usual}" and "${labels[code]}"; spell them alike, or list its members to keep both`,
        );
      const slip = straySpelling({ labels, codes });
      if (slip) refuseBoth(slip.usual, slip.stray);
      labels.forEach((member, code) => {
        if (isTotal(member) || isMember(subtotalledGroup(member))) {
          refuse(code, totalsReason(name, member, `list the members of ${name}`));
        }
        const whole = WHOLE_WITH_POINT.exec(member)?.[1];
        if (isMember(whole)) refuseBoth(whole as string, code);
      });
    }
  }
}
