import { formatCount, type Plan } from "@liftpgm/core";
import { printable } from "./aligned";

export function planText({ method, reason, groundSize, liftedSize, cost, details }: Plan): string[] {
  const lines = [
    `method: ${method}`,
    `why: ${reason}`,
    `ground size: ${formatCount(groundSize)}`,
    `lifted size: ${formatCount(liftedSize)}`,
    `estimated operations: ${formatCount(cost)}`,
    ...details.flatMap(({ title, lines }) => ["", `${title}:`, ...lines.map((line) => `  ${line}`)]),
  ];
  return lines.map((line) => `${printable(line)}\n`);
}
