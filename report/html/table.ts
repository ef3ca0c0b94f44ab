/** A section as a table, whose rows become cards on a narrow screen. */
import type { Column, Section, TableRow } from "../../core/verdict/explanation.ts";
import { count } from "../../core/wording.ts";
import { escaped, section } from "../markup.ts";
import { moreRows, type Report, tally } from "../sections.ts";
import { badge } from "./marks.ts";
import { breakable, longNames } from "./names.ts";
import { plot, PLOT_KEY, PLOT_TITLE, UNSIGNED_KEY, WHISKER_KEY } from "./plot.ts";

/** A longer table is folded after this many rows. */
const UNFOLDED = 20;

function kind({ title, numeric }: Column): string {
  return numeric ? "number" : title === "verdict" ? "outcome" : "text";
}

function cell(column: Column, text: string, { verdict }: TableRow): string {
  const type = kind(column), html = (type === "text" ? breakable : escaped)(text);
  return `<td class="${type}" data-label="${escaped(column.title)}">${
    type === "outcome" && verdict ? badge(verdict, html) : html
  }</td>`;
}

function wideRow({ verdict }: TableRow, role: string, html = "", span: number): string {
  return html &&
    `<tr class="${verdict ?? "plain"} ${role}"><td colspan="${span}">${html}</td></tr>`;
}

/** `metrics` is the report, if the rows are its metrics. */
export function tableSection({ title, columns, rows, footer }: Section, metrics?: Report): string {
  const plotted = metrics?.rows;
  if (rows.length === 0 && footer === undefined) return "";
  // A note is a sentence, so it gets a line under its row instead of a column.
  const note = columns.findIndex((column) => column.title === "note");
  // A long name would squeeze the numbers, so it gets a line above them.
  const longName = plotted && longNames(plotted.map(({ lane }) => lane));
  const used = columns.map((column, index) => ({ column, index }))
    .filter(({ index }) =>
      index !== note && !(longName && index === 0) && rows.some(({ cells }) => cells[index] !== "")
    );
  const outcome = used.findIndex(({ column }) => kind(column) === "outcome");
  const line = (cells: string[], figure?: string): string =>
    (figure ? cells.toSpliced(outcome < 0 ? cells.length : outcome, 0, figure) : cells).join("");
  const head = line(
    used.map(({ column }) =>
      `<th scope="col" class="${kind(column)}">${escaped(column.title)}</th>`
    ),
    plotted && `<th scope="col" class="figure">${PLOT_TITLE}</th>`,
  );
  const span = used.length + (plotted ? 1 : 0);
  const body = rows.map((row, at) =>
    wideRow(row, "name", longName?.(row.cells[0]!), span) +
    `<tr class="${row.verdict ?? "plain"}">${
      line(
        used.map(({ column, index }) => cell(column, row.cells[index]!, row)),
        plotted && `<td class="figure">${plot(plotted[at]!)}</td>`,
      )
    }</tr>` + wideRow(row, "note", escaped(row.cells[note] ?? ""), span)
  );
  const table = (lines: string[]): string =>
    `<div class="scroll"><table class="${plotted ? "metrics" : "fields"}">` +
    `<thead><tr>${head}</tr></thead><tbody>\n${lines.join("\n")}\n</tbody></table></div>`;
  const summary = `<summary>${moreRows(rows.slice(UNFOLDED))}</summary>`;
  const key = plotted && rows.length > 0 &&
    PLOT_KEY + (plotted.some((row) => row.interval) ? ` ${WHISKER_KEY}` : "") +
      (plotted.some(({ a, delta }) => Number.isNaN(a) && delta > 0) ? ` ${UNSIGNED_KEY}` : "");
  const card = [
    rows.length > 0 ? table(body.slice(0, UNFOLDED)) : "",
    rows.length > UNFOLDED ? `<details>${summary}${table(body.slice(UNFOLDED))}</details>` : "",
    footer ? `<p class="footer">${escaped(footer)}</p>` : "",
  ].join("");
  const aside = (tally(rows) || count(rows.length, "row")) +
    (metrics?.agreeingOmitted ? " listed" : "");
  const html = `<div class="card">${card}</div>${key ? `<p class="key">${key}</p>` : ""}`;
  return section(title, html, aside);
}
