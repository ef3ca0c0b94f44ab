/**
 * Reads a reviewer's reply: one JSON object, bare or in prose, or else CrossReview's text form. All
 * that it gives is hashed in a result, so it gives codes, and the reports put them into words.
 */
import type { Edition } from "../edition.ts";
import { toBytes } from "../json/encoding.ts";
import { Reader } from "../json/reader.ts";
import { isObject, type Json, type JsonObject, without } from "../json/value.ts";
import { attempt, Refusal } from "../refusal.ts";
import { caseText, readCase, STAGED_TAGS, valuesOf } from "../replay/steps.ts";
import { taggedIn } from "../replay/value.ts";
import { asText } from "../shape.ts";
import type { Proposed, ProposedCall } from "./findings.ts";
import { fenceOf, SAMPLE_SUMMARY } from "./prompt.ts";
import { hasUnlistedFinding } from "./prose.ts";
import { readTextForm } from "./text_form.ts";

export type Claim = {
  function: string;
  behaviour: "preserved" | "changed";
  probes: ProposedCall[];
};

/** Why a reply is no complete review of this pack. */
export type ReplyProblem =
  | "failed"
  | "empty"
  | "unreadable"
  | "malformed"
  | "cut_short"
  | "other_pack"
  | "no_hash"
  | "partly_read";

export type Remark = "bad_probe" | "bad_claim" | "text_form" | "prose";

export interface ParsedReply {
  /** What could be read is kept all the same. */
  problem?: ReplyProblem;
  findings: Proposed[];
  claims: Claim[];
  /** How far the reviewer says that the change does what it is meant to. */
  intent?: "covered" | "partial";
  /** What was passed over, or taken on trust. */
  remarks: Remark[];
}

/** Of the places at which a JSON object seems to start, how many are tried. */
const MOST_STARTS = 2000;

/** Members under which a model lists faults, or says that it failed. */
const ALARM = /^(finding|issue|bug|problem|concern|error|refusal)s?$/i;

const UNNAMED_GAP: Proposed = {
  summary: "The change covers only a part of its intent",
  ...{
    detail: "",
    severity: "low",
    category: "spec_mismatch",
    confidence: "plausible",
    probes: [],
  },
};

function textOf(value: Json | undefined): string {
  return typeof value === "string" ? value.trim() : "";
}

function listOf(value: Json | undefined): Json[] {
  return [value ?? []].flat() as Json[];
}

/** The outermost objects in `text`, the prose around them, and whether what began as a review is no JSON. */
function objectsIn(text: string): { objects: JsonObject[]; prose: string[]; fault?: ReplyProblem } {
  const bytes = toBytes(text), objects: JsonObject[] = [];
  const lastClose = bytes.lastIndexOf(0x7d);
  const prose: string[] = [];
  const between = (start: number, end?: number): string =>
    new TextDecoder().decode(bytes.subarray(start, end));
  let fault: ReplyProblem | undefined, starts = 0;
  let done = 0;
  for (let at = bytes.indexOf(0x7b); at >= 0; at = bytes.indexOf(0x7b, at)) {
    const reader = new Reader(bytes.subarray(at));
    reader.at = 1;
    if (reader.peek() === 0x22) {
      if (++starts > MOST_STARTS) return { objects, prose, fault: "unreadable" };
      reader.at = 0;
      const read = attempt(() => ({ value: reader.value() as JsonObject }));
      if ("value" in read) {
        objects.push(read.value);
        prose.push(between(done, at));
        done = at + reader.at;
      } else if (at > lastClose) fault ??= "cut_short";
      else if (/"(findings|pack|summary)"/.test(between(at, at + reader.at))) fault ??= "malformed";
    }
    at += Math.max(1, reader.at);
  }
  return { objects, prose: [...prose, between(done)], fault };
}

/** The strings in `value`, at any depth. */
function wordsIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(wordsIn);
  return isObject(value) ? Object.values(value).flatMap(wordsIn) : [textOf(value)];
}

/** Whether `value` holds a finding, or word of a failure, at any depth. */
function alarms(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.some(alarms);
  if (!isObject(value)) return false;
  return (value.summary !== undefined && (value.severity ?? value.file) !== undefined) ||
    Object.entries(value).some(([key, member]) =>
      (ALARM.test(key) && listOf(member).some(Boolean)) || alarms(member)
    );
}

/** The form that the prompt shows, which comes back if the prompt is echoed. */
function isSample({ findings }: JsonObject): boolean {
  const [first, ...others] = listOf(findings);
  return others.length === 0 && isObject(first) && first.summary === SAMPLE_SUMMARY &&
    textOf(first.severity).includes("|");
}

function probesOf(
  given: Json | undefined,
  remarks: Remark[],
  edition: Edition,
  name?: Json,
): ProposedCall[] {
  return listOf(given).flatMap((probe) => {
    const read = attempt((): ProposedCall => {
      const { function: own = name, args, kwargs, steps } = isObject(probe)
        ? probe
        : { args: probe };
      const single = { args: args ?? (kwargs ? [] : null), kwargs: kwargs ?? {} };
      const call = readCase(steps && edition >= 3 ? { steps } : single, "probe");
      if (edition < 3 && taggedIn(valuesOf(call[0]!), ...STAGED_TAGS).length > 0) {
        throw new Refusal("it is not data");
      }
      const named = asText(own, "probe.function").trim().replace(/^\.\//, "");
      return { function: named, input: caseText(call) };
    });
    if ("input" in read) return [read];
    remarks.push("bad_probe");
    return [];
  });
}

function readObject(object: JsonObject, reading: ParsedReply, edition: Edition): void {
  const { findings, claims, remarks } = reading;
  if (!Array.isArray(object.findings)) reading.problem ??= "malformed";
  if (alarms(without(object, "findings", "claims"))) reading.problem ??= "partly_read";
  for (const given of listOf(object.findings)) {
    const item = isObject(given) ? given : { summary: given }, detail = textOf(item.detail);
    const summary = textOf(item.summary) || detail,
      line = typeof item.line === "number" ? item.line : parseInt(textOf(item.line));
    if (summary === "") reading.problem ??= "partly_read";
    else {
      findings.push({
        summary,
        detail,
        severity: textOf(item.severity),
        category: textOf(item.category),
        confidence: textOf(item.confidence),
        file: textOf(item.file) || undefined,
        line: Number.isSafeInteger(line) && line > 0 ? line : undefined,
        probes: probesOf([...listOf(item.probe), ...listOf(item.probes)], remarks, edition),
      });
    }
  }
  const intent = edition >= 3 && textOf(object.intent).toLowerCase();
  if (intent === "covered" || intent === "partial") reading.intent = intent;
  // A gap that no finding names is still not "nothing found".
  if (intent === "partial" && findings.length === 0) findings.push(UNNAMED_GAP);
  for (const claim of listOf(object.claims)) {
    const name = isObject(claim) ? textOf(claim.function) : "";
    if (!isObject(claim) || name === "") remarks.push("bad_claim");
    else {
      const behaviour = /^chang/i.test(textOf(claim.behaviour)) ? "changed" : "preserved";
      const probes = probesOf(claim.probes, remarks, edition, name);
      claims.push({ function: name, behaviour, probes });
    }
  }
}

/**
 * `text` after a lone `</think>`, which ends the thinking where the server's template opened it. A
 * finding may only mention the tag: inside a JSON string, in a fence, or in the text form.
 */
function afterThinking(text: string): string {
  const end = /^<\/think>|<\/think>(?=[ \t]*$|\{\s*"|```)/m.exec(text);
  if (end === null) return text;
  const before = text.slice(0, end.index), fences = before.match(/^\s*(```|~~~)/gm)?.length ?? 0;
  const isMentioned = fences % 2 === 1 || Boolean(readTextForm(before)?.findings.length);
  return isMentioned ? text : text.slice(end.index + end[0].length);
}

/** `reply` without a model's thinking, and without the pack's own text if the prompt is echoed. */
function ownWords(reply: string, hash: string, edition: Edition): string {
  const fence = fenceOf(hash), kept: string[] = [];
  const answer = reply.replace(/^\s*<think>[^]*?(<\/think>|$)/, "");
  let begin: number | undefined;
  for (const line of answer.split(/\r?\n/)) {
    if (line === `BEGIN DATA ${fence}`) begin ??= kept.length;
    kept.push(line);
    if (line !== `END DATA ${fence}` || begin === undefined) continue;
    kept.length = begin;
    begin = undefined;
  }
  const text = kept.join("\n");
  return edition >= 3 && !reply.includes("<think>") ? afterThinking(text) : text;
}

export function readReply(reply: string, hash: string, edition: Edition): ParsedReply {
  const reading: ParsedReply = { findings: [], claims: [], remarks: [] };
  if (reply.trim() === "") return { ...reading, problem: "empty" };
  const text = ownWords(reply, hash, edition), { objects: all, prose, fault } = objectsIn(text);
  const objects = all.filter((it) => !isSample(it)), inText = readTextForm(text);
  const reviews = objects.filter(({ findings }) => findings !== undefined);
  const ours = reviews.filter(({ pack }) => textOf(pack).toLowerCase() === hash);
  if (ours.length > 0) {
    for (const object of ours) readObject(object, reading, edition);
    const findings = [...reading.findings, ...inText?.findings ?? []];
    const beside = [...prose, ...ours.flatMap((it) => wordsIn(without(it, "findings", "claims")))];
    const stray = objects.some((it) => !ours.includes(it) && alarms(it)) ||
      (edition >= 3 && hasUnlistedFinding(beside.join("\n"), findings));
    return {
      ...reading,
      findings,
      problem: fault ?? reading.problem ?? (stray ? "partly_read" : undefined),
    };
  }
  const echoed = [...text.matchAll(/\bpack(?:[ _]hash)?\W{1,8}([\da-f]{64})\b/gi)];
  if (echoed.length > 0 && echoed.every(([, other]) => other!.toLowerCase() !== hash)) {
    return { ...reading, problem: "other_pack" };
  }
  if (inText !== undefined && (inText.findings.length > 0 || !(fault || reviews.length > 0))) {
    const { findings, problem, prose } = inText;
    const remarks: Remark[] = prose ? ["text_form", "prose"] : ["text_form"];
    // This form has a place for observations, so only what stands before or in its list counts.
    const opening = text.slice(0, Math.max(0, text.search(/^\W*(section \d+\W+)?findings/im)));
    const stray = reviews.some(alarms) ||
      (edition >= 3 && findings.length === 0 && hasUnlistedFinding(`${opening}\n${prose}`, []));
    return {
      ...reading,
      findings,
      problem: problem ?? (stray ? "partly_read" : undefined),
      remarks,
    };
  }
  return { ...reading, problem: fault ?? (reviews.length > 0 ? "no_hash" : "unreadable") };
}
