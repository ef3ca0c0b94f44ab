/** A report as one HTML file, with no script, no style attribute and nothing to load. */
import type { SideSummary } from "../core/verdict/explanation.ts";
import { clipped, count } from "../core/wording.ts";
import { exhibitSection } from "./html/exhibit.ts";
import { icon } from "./html/marks.ts";
import { breakable } from "./html/names.ts";
import { roundsSection } from "./html/rounds.ts";
import { seriesSection } from "./html/series.ts";
import { REPORT_STYLE } from "./html/style.ts";
import { tableSection } from "./html/table.ts";
import { escaped, section } from "./markup.ts";
import { hashLabel, headingOf, metricSection, otherSections, type Report } from "./sections.ts";

function banner(report: Report): string {
  const { title, tone } = headingOf(report);
  return `<header class="verdict ${tone}">${icon(tone)}<h1>${title}</h1>` +
    `<p>${breakable(report.cause)}</p></header>`;
}

/** A longer warning shows only its start until it is opened, so that it hides no table. */
const LONGEST_WARNING = 200, WARNING_START = 110, MAX_WARNINGS = 3;

function warning(text: string): string {
  if (text.length <= LONGEST_WARNING) {
    return `<p class="warning"><b>Warning</b> ${breakable(text)}</p>`;
  }
  const start = breakable(clipped(text, WARNING_START).toWellFormed());
  return `<details class="warning"><summary><b>Warning</b> <span>${start}</span></summary>${
    breakable(text)
  }</details>`;
}

function warnings({ warnings: all }: Report): string[] {
  if (all.length <= MAX_WARNINGS) return all.map(warning);
  const rest = all.slice(MAX_WARNINGS - 1),
    items = rest.map((text) => `<li>${breakable(text)}</li>`).join("");
  return [
    ...all.slice(0, MAX_WARNINGS - 1).map(warning),
    `<details class="warning"><summary><b>${
      count(rest.length, "more warning")
    }</b></summary><ul>${items}</ul></details>`,
  ];
}

function side({ label, name, description, hash }: SideSummary): string {
  return `<div class="card side"><b class="label">${escaped(label)}</b><div>${
    name === undefined ? "" : `<h3>${breakable(name)}</h3>`
  }<p>${breakable(description)}</p>${hash ? `<code>${escaped(hash)}</code>` : ""}</div></div>`;
}

function recompute(report: Report): string {
  const entry = (term: string, value?: string): string =>
    value ? `<dt>${term}</dt><dd><code>${escaped(value)}</code></dd>` : "";
  const entries = entry(hashLabel(report), report.hash) + entry("Command", report.command);
  return section("Recompute it", entries && `<dl class="card">${entries}</dl>`);
}

function limits({ verdict, claim, notes }: Report): string {
  const items = notes.map((note) => `<li>${escaped(note)}</li>`).join("");
  return section(
    verdict === "INVALID" ? "Limits" : "What this does not prove",
    `<p>${escaped(claim)}</p>${items && `<ul class="notes">${items}</ul>`}`,
  );
}

export function htmlReport(report: Report): string {
  const sides = report.sides.map(side).join("");
  const files = (report.files ?? report.sides.flatMap(({ name }) => name ?? [])).join(", ");
  const title = [headingOf(report).title, escaped(files), "crosscheck"].filter(Boolean).join(" · ");
  return [
    '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${title}</title>`,
    `<style>${REPORT_STYLE}</style>\n</head>\n<body>\n<article class="report">`,
    `<p class="byline"><b>crosscheck</b> ${breakable(files)}</p>`,
    banner(report),
    report.verified &&
    `<p class="verified VALID">${icon("VALID")}<span>${breakable(report.verified)}</span></p>`,
    ...warnings(report),
    tableSection(metricSection(report), report),
    roundsSection(report.rows),
    ...otherSections(report).map((each) =>
      each.code === undefined ? tableSection(each) : exhibitSection(each)
    ),
    seriesSection(report.plots),
    section("Evidence", sides && `<div class="sides">${sides}</div>`),
    recompute(report),
    limits(report),
    "</article>\n</body>\n</html>\n",
  ].filter(Boolean).join("\n");
}
