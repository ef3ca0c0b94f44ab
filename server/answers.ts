/** How the result of an operation becomes the body of an answer. */
import { type Comparison, explanationOf, refused } from "../api/comparison.ts";
import type { HistoryChanges } from "../api/history/changes.ts";
import { comparisonIn } from "../api/verify.ts";
import { fileText, withinLongestString } from "../core/json/writer.ts";
import { type Invalid, Refusal } from "../core/refusal.ts";
import type { Audited, Broken, Intact } from "../core/verdict/intact.ts";
import { type Format, FORMATS } from "../report/formats.ts";
import { auditText, intactJson, intactReport, intactText } from "../report/intact.ts";
import { renderReport } from "../report/render.ts";

/** A result in one format. */
export interface ServerAnswer {
  /** Whether it passes the gate, or is intact. */
  passed: boolean;
  body: string;
  /** How many warnings a report of it has. A receipt alone does not show them. */
  warnings?: number;
}

type Made = { valid: true; text: string; passed?: boolean } | Invalid;

/** For an operation that makes a document. */
export function madeAnswer(result: Made): ServerAnswer {
  if (result.valid) return { passed: result.passed ?? true, body: result.text };
  return { passed: false, body: fileText({ verdict: "INVALID", reason: result.reason }) };
}

export function comparisonAnswer(
  result: Comparison,
  format: Format,
  names: string[],
): ServerAnswer {
  const shown = explanationOf(result, { names, maxAgreeing: FORMATS[format].agreeing });
  try {
    const body = format === "json"
      ? result.text
      : withinLongestString(() => renderReport(shown, format));
    return { passed: result.passed, body, warnings: shown.warnings.length };
  } catch (error) {
    return comparisonAnswer(refused(error), format, names);
  }
}

export function promptAnswer(result: Made, format: Format): ServerAnswer {
  if (!result.valid) {
    if (format === "json") return madeAnswer(result);
    return comparisonAnswer(refused(new Refusal(result.reason)), format, []);
  }
  return {
    passed: true,
    body: format === "json" ? fileText({ prompt: result.text }) : result.text,
  };
}

/** A reader of a receipt or a bundle gets its whole report. JUnit says only whether it is intact. */
export function verifyAnswer(
  result: Intact | Broken,
  format: Format,
  files: string[],
): ServerAnswer {
  const passed = result.valid, name = files[0]!;
  if (format === "json") return { passed, body: intactJson(result) };
  if (format === "text") return { passed, body: intactText(result, name, false) };
  const intact = intactReport(result, name), held = format !== "junit" && comparisonIn(result);
  if (!held) return { passed, body: renderReport({ ...intact, files }, format) };
  const whole = explanationOf(held, { maxAgreeing: FORMATS[format].agreeing });
  return {
    passed,
    body: renderReport(
      { ...whole, files, command: intact.command, verified: intact.cause },
      format,
    ),
  };
}

export function auditAnswer(audit: Audited, format: Format): ServerAnswer {
  return {
    passed: audit.valid,
    body: format === "json" ? intactJson(audit) : auditText(audit, false),
  };
}

export function changesAnswer(
  found: HistoryChanges | Invalid,
  format: Format,
  names: string[],
): ServerAnswer {
  if (found.valid) return { passed: true, body: found.render(format) };
  return comparisonAnswer(refused(new Refusal(found.reason, found.hint), names[0]), format, []);
}
