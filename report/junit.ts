/** A report as JUnit XML: one test for the verdict, and one for each row that has its own. */
import type { Section, TableRow } from "../core/verdict/explanation.ts";
import { exhibitLines } from "./exhibit.ts";
import { escaped } from "./markup.ts";
import { hashLabel, headingOf, metricSection, otherSections, type Report } from "./sections.ts";

interface Case {
  group: string;
  name: string;
  verdict: Report["verdict"];
  message: string;
  /** What follows the message in a failure. */
  detail?: string[];
  output?: string[];
  /** For a metric that is a time, the second side's. */
  seconds?: number;
}

/** Nothing is ever a skip, because CI shows a skip as a pass. */
const OUTCOME: Record<Report["verdict"], "failure" | "error" | undefined> = {
  VALID: undefined,
  CONSISTENT: undefined,
  DIVERGENT: "failure",
  INCOMPARABLE: "error",
  INVALID: "error",
};

const PER_SECOND = new Map([["s", 1], ["ms", 1e3], ["µs", 1e6], ["ns", 1e9]]);

/** A `time` attribute, which is a decimal with no exponent. */
function timed(seconds = 0): string {
  const shown = seconds > 0 && seconds < 1e15 ? seconds : 0;
  return `time="${shown.toFixed(9).replace(/\.?0+$/, "")}"`;
}

function spelled({ columns }: Section, { cells }: TableRow): string {
  return columns.flatMap(({ title }, index) => cells[index] ? [`${title}: ${cells[index]}`] : [])
    .join("; ");
}

function exhibited(section: Section): string[] {
  const { title, footer, command } = section;
  return [title, ...exhibitLines(section), ...[footer, command].filter((it) => it !== undefined)];
}

/** All that has no test of its own. */
function remainder(report: Report, tables: Section[]): string[] {
  return [
    `${headingOf(report).title}: ${report.cause}`,
    ...report.warnings.map((text) => `Warning: ${text}`),
    ...tables.flatMap((table) =>
      table.code !== undefined ? exhibited(table) : [
        ...table.rows.filter((row) => !row.verdict).map((row) =>
          `${table.title}: ${spelled(table, row)}`
        ),
        ...table.footer ? [table.footer] : [],
      ]
    ),
    ...report.sides.map(({ label, name, description, hash }) =>
      `${label}: ${[name, description, hash].filter(Boolean).join("; ")}`
    ),
    ...report.hash ? [`${hashLabel(report)}: ${report.hash}`] : [],
    ...report.command ? [`Recompute: ${report.command}`] : [],
    ...report.notes.map((text) => `Note: ${text}`),
    report.claim,
  ];
}

function cases(report: Report): Case[] {
  const metrics = metricSection(report), others = otherSections(report);
  return [
    {
      group: "crosscheck",
      name: report.subject ?? "verdict",
      verdict: report.excused ? "CONSISTENT" : headingOf(report).tone,
      message: report.cause,
      detail: others.filter(({ code }) => code !== undefined).flatMap(exhibited),
      output: remainder(report, [metrics, ...others]),
    },
    ...report.rows.map(({ lane, metric, pair, verdict, excused, b, unit = "" }, index) => ({
      seconds: b / (PER_SECOND.get(unit) ?? NaN),
      group: `crosscheck.${lane}`,
      name: pair === undefined ? metric : `${metric} (${pair})`,
      verdict: excused ? "CONSISTENT" as const : verdict,
      message: spelled(metrics, metrics.rows[index]!),
    })),
    ...others.flatMap((table) =>
      table.rows.filter((row) => row.verdict).map((row) => ({
        group: `crosscheck.${table.title}`,
        name: row.cells[0]!,
        verdict: row.excused ? "CONSISTENT" as const : row.verdict!,
        message: spelled(table, row),
      }))
    ),
  ];
}

function testcase({ group, name, verdict, message, detail = [], output, seconds }: Case): string {
  const tag = OUTCOME[verdict], text = escaped(message);
  const body = [text, ...detail.map(escaped)].join("\n");
  const printed = output?.map(escaped).join("\n") ?? (tag ? "" : text);
  return [
    `    <testcase classname="${escaped(group)}" name="${escaped(name)}" ${timed(seconds)}>`,
    ...tag ? [`      <${tag} type="${verdict}" message="${text}">${body}</${tag}>`] : [],
    ...printed ? [`      <system-out>${printed}</system-out>`] : [],
    "    </testcase>",
  ].join("\n");
}

export function junitReport(report: Report): string {
  const all = cases(report);
  const having = (tag: string): number =>
    all.filter((each) => OUTCOME[each.verdict] === tag).length;
  const totals = `tests="${all.length}" failures="${having("failure")}" errors="${
    having("error")
  }" ${timed(all.reduce((sum, { seconds }) => sum + (seconds || 0), 0))}`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="crosscheck" ${totals}>`,
    `  <testsuite name="crosscheck" ${totals} skipped="0">`,
    ...all.map(testcase),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}
