/** A report in any format that is made for reading. */
import type { Format } from "./formats.ts";
import { htmlReport } from "./html.ts";
import { junitReport } from "./junit.ts";
import { markdownReport } from "./markdown.ts";
import type { Report } from "./sections.ts";
import { textReport } from "./text.ts";

const RENDERERS: Record<Exclude<Format, "json">, (report: Report) => string> = {
  text: (report) => textReport(report, false),
  markdown: markdownReport,
  junit: junitReport,
  html: htmlReport,
};

export function renderReport(report: Report, format: Exclude<Format, "json">): string {
  return RENDERERS[format](report);
}
