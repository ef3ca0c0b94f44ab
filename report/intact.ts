/** The result of `verify`, as text or as a line of JSON. */
import { escapeUnit, withoutLogCommands } from "../core/json/string.ts";
import { CLI, shellPath } from "../core/shell.ts";
import { visible } from "../core/text.ts";
import { explanation } from "../core/verdict/explanation.ts";
import type { Audited, Broken, Intact } from "../core/verdict/intact.ts";
import { count } from "../core/wording.ts";
import type { Report } from "./sections.ts";
import { painter } from "./terminal.ts";

/** One line of ASCII JSON. */
export function intactJson(result: Intact | Broken | Audited, path?: string): string {
  const json = JSON.stringify(path === undefined ? result : { path, ...result });
  return withoutLogCommands(json.replace(/[\x7f-\uffff]/g, escapeUnit)) + "\n";
}

function kindOf(result: Intact): string {
  if (result.kind === "native") {
    const caveat = result.measurementsHashed ? "" : ", but any measurements in it are unhashed";
    return `${result.producer} file${caveat}`;
  }
  if ("terminal" in result) return `${result.kind} chain of ${count(result.length, "receipt")}`;
  const { kind, verdict, advisory } = result;
  if (kind === "review-pack") return "review pack";
  if (advisory === undefined) return `${kind}, with verdict ${verdict}`;
  const also = verdict === "DIVERGENT" ? ` and verdict ${verdict}` : "";
  return `${kind}, with advisory ${advisory}${also}`;
}

function describe(result: Intact): string {
  const signed = ({ signedBy }: { signedBy?: string }): string =>
    signedBy ? `, signed by key ${signedBy}` : "";
  const older = "terminal" in result && result.extends;
  const growth = older
    ? `. It adds ${count(older.added, "new receipt")} to the ${older.length} that you hold${
      signed(older)
    }`
    : "";
  return kindOf(result) + signed(result) + growth;
}

/** The hash that covers all of a document, and its name. */
function wholeHash(result: Intact): [name: string, hash: string] {
  if (result.kind === "native") return ["digest", result.digest];
  return ["terminal" in result ? "terminal" : "hash", result.hash];
}

function failure({ reason, hint }: Broken, name: string): string {
  return `${name}: ${reason}.${hint ? ` ${hint}` : ""}`;
}

export function intactText(result: Intact | Broken, name: string, colour: boolean): string {
  const paint = painter(colour);
  if (!result.valid) return `${paint("INVALID", "INVALID")}: ${visible(failure(result, name))}\n`;
  return [
    `${paint("VALID", "VALID")}: ${visible(`${name}: ${describe(result)}`)}`,
    ...result.kind === "native" ? [`  its own hash ${result.hash}`] : [],
    `  ${wholeHash(result).join(" ")}${result.pinned ? " (pinned)" : ""}`,
    ...result.notes.map((note) => `  ${paint("faint", visible(note))}`),
  ].join("\n") + "\n";
}

function tallyOf({ documents, passedOver }: Audited): string {
  const broken = documents.filter(({ valid }) => !valid).length;
  const outcome = broken > 0 ? `${count(broken, "is", "are")} not intact` : "all are intact";
  return `Of ${count(documents.length, "document")}, ${outcome}; ${
    count(passedOver.length, "other file")
  } passed over.`;
}

/** What ends an audit: the files that it passed over, and the count. */
export function auditSummary(audit: Audited, colour: boolean): string[] {
  const verdict = audit.valid ? "VALID" : "INVALID";
  return [
    ...audit.passedOver.map((path) => `passed over: ${visible(path)}`),
    `${painter(colour)(verdict, verdict)}: ${tallyOf(audit)}`,
    ...audit.valid
      ? ["None is pinned: one that was removed, cut short or rewritten whole would not show."]
      : [],
  ];
}

/** A line for each document, and then the summary. */
export function auditText(audit: Audited, colour: boolean): string {
  const lines = audit.documents.map((result) => {
    const [line] = intactText(result, result.path, colour).split("\n");
    const warnings = result.valid ? result.notes.filter((note) => note.startsWith("Warning")) : [];
    return [line, ...warnings.map(visible)].join(" ");
  });
  return [...lines, ...auditSummary(audit, colour), ""].join("\n");
}

/** The result in the shape that the Markdown, JUnit and HTML formats take. */
export function intactReport(result: Intact | Broken, name: string): Report {
  const claim = "Intact hashes show neither who ran what nor that the numbers are right.";
  if (!result.valid) {
    const cause = failure(result, name);
    return { ...explanation({ verdict: "INVALID", cause, claim }), subject: "intact" };
  }
  const { hash, notes, pinned } = result;
  const expected = pinned ? " and has the expected hash" : "";
  const cause = `${name} is intact${expected}: ${describe(result)}.`;
  const command = `${CLI} verify ${shellPath(name)} --expect ${wholeHash(result)[1]}`;
  return {
    ...explanation({ verdict: "CONSISTENT", cause, claim, hash, notes, command }),
    verdict: "VALID",
    subject: "intact",
  };
}
