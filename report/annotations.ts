/** Annotations as GitHub Actions' workflow commands, which it shows on the changed lines. */
import { visible } from "../core/text.ts";
import type { Annotation } from "../core/verdict/explanation.ts";

function data(lines: string[]): string {
  return lines.map((line) => visible(line).replaceAll("%", "%25")).join("%0A");
}

export function workflowCommand({ path, line, fails, message, witness = [] }: Annotation): string {
  const file = path === undefined
    ? ""
    : `,file=${data([path]).replaceAll(":", "%3A").replaceAll(",", "%2C")}`;
  const place = `title=crosscheck${file}${line ? `,line=${line}` : ""}`;
  return `::${fails ? "error" : "warning"} ${place}::${data([message, ...witness])}\n`;
}
