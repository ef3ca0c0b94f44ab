/** An explanation as text for a terminal or a log. */
import { grouped } from "../core/name_map.ts";
import { sharedStart, visible } from "../core/text.ts";
import type { Section, SideSummary } from "../core/verdict/explanation.ts";
import { exhibitLines } from "./exhibit.ts";
import {
  hashLabel,
  headingOf,
  NOT_COMPARED,
  type Report,
  sections,
  sideTitle,
} from "./sections.ts";
import { type Paint, painter, width } from "./terminal.ts";

/** A longer cell is printed whole, but does not widen its column for every other row. */
const WIDEST = 80;

/** Takes a long start that all the lanes share out of their cells, and says what it was. */
function withShortLanes(section: Section): Section {
  const { columns, rows, footer } = section;
  if (columns[0]!.title !== "lane") return section;
  const start = rows.map(({ cells }) => cells[0]!).reduce(sharedStart);
  const shared = /^.{24,}[/.:](?=.)/s.exec(start)?.[0] ?? "";
  if (shared === "") return section;
  return {
    ...section,
    rows: rows.map(({ cells: [lane, ...rest], verdict }) => ({
      verdict,
      cells: [`…${lane!.slice(shared.length)}`, ...rest],
    })),
    footer: `… is ${visible(shared)}${footer ? `\n  ${footer}` : ""}`,
  };
}

function table(section: Section, paint: Paint): string[] {
  const heading = section.columns.map(({ title }) => title);
  const body = section.rows.map(({ cells }) => cells.map(visible));
  const widths = heading.map((title, index) =>
    body.reduce(
      (most, cells) => Math.max(most, Math.min(WIDEST, width(cells[index]!))),
      width(title),
    )
  );
  const line = (cells: string[], style: (cell: string, index: number) => string): string =>
    "  " + cells.map((cell, index) => {
      const gap = " ".repeat(Math.max(0, widths[index]! - width(cell)));
      return section.columns[index]!.numeric ? gap + style(cell, index) : style(cell, index) + gap;
    }).join("  ").trimEnd();
  return [
    paint("strong", section.title),
    line(heading, (cell) => paint("faint", cell)),
    ...body.map((cells, row) => {
      const { verdict } = section.rows[row]!;
      return line(
        cells,
        (cell, index) => verdict && heading[index] === "verdict" ? paint(verdict, cell) : cell,
      );
    }),
    ...section.footer ? [`  ${paint("faint", section.footer)}`] : [],
  ];
}

/** A long list of what was not compared, as one paragraph for each reason. */
function byReason({ title, rows }: Section, paint: Paint): string[] {
  const lines = [paint("strong", title)];
  for (const [reason, group] of grouped(rows, ({ cells }) => cells[1]!)) {
    const subjects = group.map(({ cells }) => visible(cells[0]!));
    lines.push(`  ${visible(reason)} (${subjects.length}):`);
    for (const [index, subject] of subjects.entries()) {
      const word = index + 1 < subjects.length ? `${subject},` : subject;
      if (index === 0 || lines.at(-1)!.length + word.length >= 100) lines.push(`    ${word}`);
      else lines[lines.length - 1] += ` ${word}`;
    }
  }
  return lines;
}

function exhibit(section: Section, paint: Paint): string[] {
  const { title, footer, command } = section;
  return [
    paint("strong", visible(title)),
    ...exhibitLines(section).map((line) =>
      `  ${line.trim() === "^" ? paint("DIVERGENT", line) : line}`
    ),
    ...footer ? [`  ${paint("faint", visible(footer))}`] : [],
    ...command ? [`  ${visible(command)}`] : [],
  ];
}

function laidOut(section: Section, paint: Paint): string[] {
  if (section.code !== undefined) return exhibit(section, paint);
  const layout = section.title === NOT_COMPARED && section.rows.length > 12 ? byReason : table;
  return layout(withShortLanes(section), paint);
}

function side(summary: SideSummary, paint: Paint): string[] {
  const { label, hash } = summary, title = visible(sideTitle(summary));
  return [`${paint("strong", label)}  ${title}`, ...hash ? [`   ${paint("faint", hash)}`] : []];
}

/** The verdict and its cause. */
export function headline(report: Report, colour: boolean): string {
  const { title, tone } = headingOf(report);
  return `${painter(colour)(tone, title)}: ${visible(report.cause)}`;
}

export function textReport(report: Report, colour: boolean): string {
  const paint = painter(colour), { hash, notes, claim } = report;
  if (report.verdict === "INVALID") return headline(report, colour) + "\n";
  const blocks = [
    [headline(report, colour), ...report.verified ? [visible(report.verified)] : []],
    report.warnings.map((text) => paint("warning", `Warning: ${visible(text)}`)),
    ...sections(report).map((section) => laidOut(section, paint)),
    report.sides.flatMap((each) => side(each, paint)),
    [`${paint("strong", hashLabel(report))} ${hash}`],
    [...notes, claim].map((text) => paint("faint", visible(text))),
  ];
  return blocks.filter((lines) => lines.length > 0).map((lines) => lines.join("\n")).join("\n\n") +
    "\n";
}
