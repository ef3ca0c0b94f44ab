/** A section that shows code, as lines for a fixed-width font. */
import { visible } from "../core/text.ts";
import type { Section } from "../core/verdict/explanation.ts";
import { width } from "./terminal.ts";

/** Its code, then its rows one above the other, with a caret under each run of equal marks. */
export function exhibitLines({ code, columns, rows }: Section): string[] {
  const marked = columns.findIndex((column) => column.code);
  const body = rows.map(({ cells }) => cells.map(visible));
  const widths = columns.map((_, at) => Math.max(...body.map((cells) => width(cells[at]!))));
  const padded = (cells: string[]): string =>
    cells.map((cell, at) => cell + " ".repeat(widths[at]! - width(cell) + 2)).join("");
  const carets = rows.map(({ cells, mark }, at) =>
    mark === undefined
      ? undefined
      : width(padded(body[at]!.slice(0, marked)) + visible(cells[marked]!.slice(0, mark)))
  );
  return [
    ...code!.split("\n").map(visible),
    ...body.flatMap((cells, at) => [
      // Joined cells could make a command for CI that none of them is alone.
      `  ${visible(padded(cells).trimEnd())}`,
      ...carets[at] === undefined || carets[at] === carets[at + 1]
        ? []
        : [`  ${" ".repeat(carets[at])}^`],
    ]),
  ];
}
