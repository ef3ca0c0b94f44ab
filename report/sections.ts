/**
 * `report/` lays out an explanation as text, Markdown, JUnit or HTML. It computes nothing, and
 * escapes all text that came from users. This file turns the explanation into the titled tables
 * that every format shows.
 */
import type { Plot } from "../core/history/explain.ts";
import { changeOf, saidLimit, signedPercent, times } from "../core/verdict/change.ts";
import type {
  Column,
  Explanation,
  MetricRow,
  Section,
  SideSummary,
} from "../core/verdict/explanation.ts";
import type { Verdict } from "../core/verdict/verdict.ts";
import { count } from "../core/wording.ts";

/** What every format renders: an explanation, or the same shape for a document that verified. */
export type Report = Omit<Explanation, "verdict"> & {
  verdict: Verdict | "VALID";
  /** What the verdict answers, if not whether the sides agree. */
  subject?: "intact" | "history";
  /** A history's series, which only HTML draws. */
  plots?: Plot[];
  /** The files that it was made from, if they are not just the sides. */
  files?: string[];
};

export const NOT_COMPARED = "Not compared";

/** Both values of a row to six digits, or to as many as it takes to tell divergent ones apart. */
function shownValues({ a, b, verdict }: MetricRow): [string, string] {
  if (Number.isNaN(a)) return ["", ""];
  for (let digits = 6;; digits++) {
    const [x, y] = [a, b].map((value) =>
      Math.abs(value) >= 1e5 && Number.isInteger(value) ? value : Number(value.toPrecision(digits))
    );
    if (x !== y || verdict !== "DIVERGENT" || digits === 17) return [`${x}`, `${y}`];
  }
}

/** One end of an interval that has no ratio, which may be far too large to spell out. */
function bound(share: number): string {
  if (Math.abs(share) > 100) return share > 0 ? "over +10000%" : "under -10000%";
  return signedPercent(share);
}

/** A ratio as a change, which may be far too large to spell out as a percentage. */
function changeBy(ratio: number): string {
  if (ratio === Infinity) return "any";
  return ratio >= 10 ? times(ratio) : signedPercent(ratio - 1);
}

/** A side in one line, which says its name once. */
export function sideTitle({ name, description }: SideSummary): string {
  const said = name === undefined || description.startsWith(`${name}, `);
  return said ? description : `${name}: ${description}`;
}

/** The verdict as a heading says it, and the verdict whose colour and shape that heading takes. */
export function headingOf(report: Report): { title: string; tone: Report["verdict"] } {
  const { verdict, blocked, advisory } = report;
  const tone = report.title === "PASSED" ? "CONSISTENT" : blocked ? "INCOMPARABLE" : verdict;
  if (!advisory) return { title: report.title ?? (blocked ? "NOT PASSED" : verdict), tone };
  return { title: verdict === "DIVERGENT" ? `${advisory}, ${verdict}` : advisory, tone };
}

/** `2 DIVERGENT, 40 CONSISTENT`, or nothing for rows without verdicts. */
export function tally(rows: readonly { verdict?: Verdict }[]): string {
  const counts = new Map<Verdict, number>();
  for (const { verdict } of rows) if (verdict) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  return [...counts].map(([verdict, amount]) => count(amount, verdict, verdict)).join(", ");
}

/** `3 more rows (1 DIVERGENT, 2 CONSISTENT)`, for rows that are folded away or cut. */
export function moreRows(rows: readonly { verdict?: Verdict }[]): string {
  const verdicts = tally(rows);
  return count(rows.length, "more row") + (verdicts && ` (${verdicts})`);
}

/** What to call the report's hash: a document that verified need not be a receipt. */
export function hashLabel({ verdict, subject }: Report): string {
  if (subject === "history") return "Terminal";
  return verdict === "VALID" ? "Hash" : "Receipt";
}

/** Drops the columns in which no row has anything. */
export function compact(section: Section): Section {
  const used = section.columns.map((_, index) =>
    section.rows.some((row) => row.cells[index] !== "")
  );
  return {
    ...section,
    columns: section.columns.filter((_, index) => used[index]),
    rows: section.rows.map((row) => ({
      ...row,
      cells: row.cells.filter((_, index) => used[index]),
    })),
  };
}

function columns(...titles: string[]): Column[] {
  return titles.map((title) => ({ title }));
}

function numeric(...titles: string[]): Column[] {
  return titles.map((title) => ({ title, numeric: true }));
}

/** The metrics, with one table row for each of `rows`, in order. */
export function metricSection({ rows, agreeingOmitted, summary }: Report): Section {
  const values = rows.some((row) => row.pair !== undefined) ? ["first", "second"] : ["A", "B"];
  return compact({
    title: "Metrics, worst first",
    columns: [
      ...columns("lane", "metric", "pair"),
      ...numeric(...values),
      ...columns("unit"),
      ...numeric("n", "change", "interval", "tolerance"),
      ...columns("verdict", "gate", "note"),
    ],
    rows: rows.map((row) => ({
      verdict: row.verdict,
      cells: [
        row.lane,
        row.metric,
        row.pair ?? "",
        ...shownValues(row),
        row.unit ?? "",
        row.n === undefined ? "" : [...new Set(row.n)].join(", "),
        row.ratio === undefined
          ? Number.isNaN(row.delta) ? "" : changeOf(row)
          : changeBy(row.ratio),
        (row.ratioInterval?.map(changeBy) ?? row.interval?.map(bound))?.join(" to ") ?? "",
        Number.isNaN(row.tolerance) ? "" : saidLimit(row),
        row.verdict,
        row.excused === undefined ? "" : row.excused ? "passes" : "FAILS",
        row.note ?? "",
      ],
    })),
    footer: [
      agreeingOmitted > 0 &&
      `${count(agreeingOmitted, "more metric agrees", "more metrics agree")}, more closely.`,
      summary,
    ].filter(Boolean).join(" ") || undefined,
  });
}

/** The tables other than the metrics. Some may have no rows. */
export function otherSections(
  { sections, observations, differences, notCompared, sides }: Report,
): Section[] {
  return [
    ...sections,
    {
      title: "Observations",
      columns: columns("field", "target", "A", "B", "verdict"),
      rows: observations.map(({ field, target, a, b, verdict }) => ({
        verdict,
        cells: [field, target ?? "", a, b, verdict],
      })),
    },
    {
      title: "Context differences",
      columns: columns("field", ...sides.length > 2 ? ["first", "second"] : ["A", "B"]),
      rows: differences.map(({ field, a, b }) => ({ cells: [field, a, b] })),
    },
    {
      title: NOT_COMPARED,
      columns: columns("what", "why"),
      rows: notCompared.map(({ subject, reason }) => ({ cells: [subject, reason] })),
    },
  ];
}

/** Every table that has rows. */
export function sections(report: Report): Section[] {
  return [metricSection(report), ...otherSections(report)].filter(({ rows }) => rows.length > 0);
}
