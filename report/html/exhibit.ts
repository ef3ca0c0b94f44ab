/** A section that shows code: its rows side by side, marked from their first difference. */
import type { Section, TableRow } from "../../core/verdict/explanation.ts";
import { escaped, section } from "../markup.ts";

function panel({ cells, mark }: TableRow, at: number): string {
  const text = cells[at]!, [label, ...words] = cells.filter((cell, index) => cell && index !== at);
  const token = mark === undefined ? "" : /^(?:[\w.]+|.?)/su.exec(text.slice(mark))![0];
  const value = mark === undefined
    ? escaped(text)
    : `${escaped(text.slice(0, mark))}<mark>${escaped(token) || " "}</mark>${
      escaped(text.slice(mark + token.length))
    }`;
  const caption = `<b>${escaped(label ?? "")}</b> ${escaped(words.join(", "))}`;
  return `<div><p>${caption}</p><code>${value}</code></div>`;
}

export function exhibitSection({ title, code, columns, rows, footer, command }: Section): string {
  const at = columns.findIndex((column) => column.code);
  const parts = [
    `<p class="call"><code>${escaped(code!)}</code></p>`,
    `<div class="panels">${rows.map((row) => panel(row, at)).join("")}</div>`,
    footer ? `<p class="footer">${escaped(footer)}</p>` : "",
    command ? `<dl><dt>Run it again</dt><dd><code>${escaped(command)}</code></dd></dl>` : "",
  ];
  return section(title, `<div class="card exhibit">${parts.join("")}</div>`);
}
