/** A report as GitHub's Markdown, short enough for a pull request comment. */
import type { Section, SideSummary } from "../core/verdict/explanation.ts";
import { count } from "../core/wording.ts";
import { exhibitLines } from "./exhibit.ts";
import { fenced, inert, LONGEST } from "./markdown_text.ts";
import { hashLabel, headingOf, moreRows, type Report, sections, sideTitle } from "./sections.ts";

/** A comment holds 65,536 characters. The rest is left for whatever a pipeline puts around this. */
const MOST_BYTES = 60_000;
/** Kept back in each list for its fold and for the line that says what was cut. */
const RESERVE = 400;
/** A longer table is folded after this many rows. */
const UNFOLDED = 15;

/** Lines that may be cut from the end. */
interface List {
  lines: string[];
  /** The bytes that it takes besides its lines. */
  overhead: number;
  write(kept: string[]): string;
}

const encoder = new TextEncoder();

function size(text: string): number {
  return encoder.encode(text).length + 1;
}

function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function cutNotice(whatWasCut: string): string {
  return `**Cut to fit: ${whatWasCut}.** The HTML report has the rest.`;
}

function bullets(title: string, noun: string, items: string[]): List {
  return {
    lines: items.map((item) => `- ${item}`),
    overhead: RESERVE,
    write: (kept) =>
      paragraphs(
        items.length > 0 && `### ${title}`,
        kept.join("\n"),
        kept.length < items.length && cutNotice(count(items.length - kept.length, `more ${noun}`)),
      ),
  };
}

function table({ title, columns, rows, footer }: Section): List {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const head = [
    line(columns.map((column) => inert(column.title))),
    line(columns.map(({ numeric }) => numeric ? "--:" : "---")),
  ].join("\n");
  const grid = (lines: string[]): string | false => lines.length > 0 && [head, ...lines].join("\n");
  const fold = (kept: string[]): string =>
    paragraphs(
      `<details><summary>${moreRows(rows.slice(UNFOLDED, kept.length))}</summary>`,
      grid(kept.slice(UNFOLDED)),
      "</details>",
    );
  return {
    lines: rows.map(({ cells, verdict }) =>
      line(
        cells.map((cell, index) =>
          columns[index]!.title === "verdict" && verdict && verdict !== "CONSISTENT"
            ? `**${inert(cell)}**`
            : inert(cell)
        ),
      )
    ),
    overhead: RESERVE + 2 * size(head) + size(inert(footer ?? "")),
    write: (kept) =>
      paragraphs(
        `### ${inert(title)}`,
        grid(kept.slice(0, UNFOLDED)),
        kept.length > UNFOLDED && fold(kept),
        kept.length < rows.length && cutNotice(moreRows(rows.slice(kept.length))),
        footer && inert(footer),
      ),
  };
}

/** The sections that show code, each kept or cut whole. */
function exhibits(shown: Section[]): List {
  const again = (command: string): string =>
    command.length > 4 * LONGEST
      ? "The command that runs it again is too long to fit. The HTML report has it."
      : fenced("sh", command);
  return {
    lines: shown.map((section) =>
      paragraphs(
        `### ${inert(section.title)}`,
        fenced("text", ...exhibitLines(section)),
        section.footer && inert(section.footer),
        section.command && again(section.command),
      ) + "\n"
    ),
    overhead: RESERVE,
    write: (kept) =>
      paragraphs(
        kept.join("\n").trimEnd(),
        kept.length < shown.length && cutNotice(count(shown.length - kept.length, "more case")),
      ),
  };
}

/** Shares `room` bytes among the lists, shortest first, so that a long one crowds out no other. */
function fitted(lists: List[], room: number): string[] {
  const written: string[] = [];
  const queue = lists.map((list, place) => ({ list, place, need: size(list.lines.join("\n")) }))
    .sort((x, y) => x.need - y.need);
  queue.forEach(({ list, place }, done) => {
    let share = room / (queue.length - done) - list.overhead;
    const end = list.lines.findIndex((line) => (share -= size(line)) < 0);
    written[place] = list.write(end < 0 ? list.lines : list.lines.slice(0, end));
    room -= size(written[place]) + 1;
  });
  return written;
}

function side(summary: SideSummary): string {
  const { label, hash } = summary, title = sideTitle(summary);
  return `**${inert(label)}** ${inert(title)}${hash ? `<br>${inert(hash)}` : ""}`;
}

function recompute(command: string): string {
  const block = fenced("sh", command);
  return block.length > 4 * LONGEST
    ? "The command that recomputes this is too long to fit. The HTML report has it."
    : paragraphs("Recompute it:", block);
}

export function markdownReport(report: Report): string {
  const { cause, hash, command, claim } = report;
  const opening = paragraphs(
    `## crosscheck: ${headingOf(report).title}`,
    inert(cause),
    report.verified && inert(report.verified),
  );
  const closing = paragraphs(
    "---",
    hash && `**${hashLabel(report)}** ${inert(hash)}`,
    command && recompute(command),
    inert(claim),
  );
  const all = sections(report);
  const lists = [
    bullets("Warnings", "warning", report.warnings.map(inert)),
    exhibits(all.filter(({ code }) => code !== undefined)),
    ...all.filter(({ code }) => code === undefined).map(table),
    bullets("Evidence", "side", report.sides.map(side)),
    bullets("Notes", "note", report.notes.map(inert)),
  ];
  const room = MOST_BYTES - size(opening) - size(closing) - 2;
  return paragraphs(opening, ...fitted(lists, room), closing) + "\n";
}
