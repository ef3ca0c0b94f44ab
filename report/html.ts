/** A report as one HTML file, with no script, no style attribute and nothing to load. */
import type { SideSummary } from "../core/verdict/explanation.ts";
import { exhibitSection } from "./html/exhibit.ts";
import { icon } from "./html/marks.ts";
import { breakable } from "./html/names.ts";
import { roundsSection } from "./html/rounds.ts";
import { REPORT_STYLE } from "./html/style.ts";
import { tableSection } from "./html/table.ts";
import { escaped, section } from "./markup.ts";
import { hashLabel, headingOf, metricSection, otherSections, type Report } from "./sections.ts";

function banner(report: Report): string {
  const { title, tone } = headingOf(report);
  return `<header class="verdict ${tone}">${icon(tone)}<h1>${title}</h1>` +
    `<p>${breakable(report.cause)}</p></header>`;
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
    ...report.warnings.map((text) => `<p class="warning"><b>Warning</b> ${breakable(text)}</p>`),
    tableSection(metricSection(report), report),
    roundsSection(report.rows),
    ...otherSections(report).map((each) =>
      each.code === undefined ? tableSection(each) : exhibitSection(each)
    ),
    section("Evidence", sides && `<div class="sides">${sides}</div>`),
    recompute(report),
    limits(report),
    "</article>\n</body>\n</html>\n",
  ].filter(Boolean).join("\n");
}
