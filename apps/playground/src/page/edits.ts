/* Sliders and selectors work by editing the user's text, so that what is shown is all that is computed. */

/** Where `name: NUMBER` gives a size under the model's `domains` key, outside comments. */
function findCount(model: string, name: string): { start: number; end: number } | undefined {
  const code = model.replace(/(^|\s)#.*/g, (comment) => " ".repeat(comment.length));
  const pattern = new RegExp(
    `domains["']?\\s*:.*?[\\s{,]["']?${RegExp.escape(name)}["']?\\s*:\\s*(\\d[\\d.eE+]*)`,
    "dsu",
  );
  const [start, end] = pattern.exec(code)?.indices?.[1] ?? [];
  return start === undefined || end === undefined ? undefined : { start, end };
}

export function countIn(model: string, name: string): number | undefined {
  const found = findCount(model, name);
  return found && Number(model.slice(found.start, found.end));
}

export function withCount(model: string, name: string, count: number): string {
  const found = findCount(model, name);
  return found ? model.slice(0, found.start) + count + model.slice(found.end) : model;
}

const sets = (line: string, term: string): boolean => line.replace(/\s/g, "").startsWith(`${term.replace(/\s/g, "")}=`);

/** The value that `TERM=VALUE` lines give a term, or "". */
export function valueIn(lines: string, term: string): string {
  const line = lines.split("\n").find((candidate) => sets(candidate, term)) ?? "";
  return line.slice(line.indexOf("=") + 1).trim();
}

/** The lines with the term set to `value`, or unset by "". */
export function withValue(lines: string, term: string, value: string): string {
  const others = lines.split("\n").filter((line) => line.trim() !== "" && !sets(line, term));
  return [...others, ...(value === "" ? [] : [`${term}=${value}`])].join("\n");
}
