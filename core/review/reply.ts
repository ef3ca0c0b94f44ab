/**
 * Reads a reviewer's reply: one JSON object, bare or in prose, or else CrossReview's text form. All
 * that it gives is hashed in a result, its messages included.
 */
import { toBytes } from "../json/encoding.ts";
import { Reader } from "../json/reader.ts";
import { isObject, type Json, type JsonObject } from "../json/value.ts";
import { attempt } from "../refusal.ts";
import { caseText, readCase } from "../replay/value.ts";
import { asText } from "../shape.ts";
import type { Probe, Proposed } from "./findings.ts";
import { fenceOf, SAMPLE_SUMMARY } from "./prompt.ts";
import { readTextForm } from "./text_form.ts";

export type Claim = { function: string; behaviour: "preserved" | "changed"; probes: Probe[] };

export interface Reading {
  /** Why it is no complete review of this pack. What could be read is kept all the same. */
  problem?: string;
  findings: Proposed[];
  claims: Claim[];
  /** What was passed over, or taken on trust. */
  remarks: string[];
}

/** Of the places at which a JSON object seems to start, how many are tried. */
const MOST_STARTS = 2000;

function textOf(value: Json | undefined): string {
  return typeof value === "string" ? value.trim() : "";
}

function listOf(value: Json | undefined): Json[] {
  return [value ?? []].flat() as Json[];
}

/** The objects with `findings` in `text`, and why another that had them is no JSON. */
function objectsIn(text: string): { objects: JsonObject[]; fault?: string } {
  const bytes = toBytes(text), objects: JsonObject[] = [];
  let fault: string | undefined, starts = 0;
  for (let at = bytes.indexOf(0x7b); at >= 0; at = bytes.indexOf(0x7b, at)) {
    const reader = new Reader(bytes.subarray(at));
    reader.at = 1;
    if (reader.peek() === 0x22) {
      if (++starts > MOST_STARTS) return { objects, fault: "holds too much JSON to search" };
      reader.at = 0;
      const read = attempt(() => ({ value: reader.value() as JsonObject }));
      const seen = (): string => new TextDecoder().decode(bytes.subarray(at, at + reader.at));
      if ("value" in read) objects.push(...read.value.findings === undefined ? [] : [read.value]);
      else if (/"(findings|pack)"/.test(seen())) {
        fault ??= "is cut short, or is malformed JSON";
      }
    }
    at += Math.max(1, reader.at);
  }
  return { objects, fault };
}

function probesOf(given: Json | undefined, owner: string, remarks: string[], name?: Json): Probe[] {
  return listOf(given).flatMap((probe) => {
    const read = attempt((): Probe => {
      const { function: own = name, args, kwargs } = isObject(probe) ? probe : { args: probe };
      const call = readCase({ args: args ?? (kwargs ? [] : null), kwargs: kwargs ?? {} }, "probe");
      return { function: asText(own, "probe.function").trim(), input: caseText(call) };
    });
    if ("input" in read) return [read];
    remarks.push(`A probe of ${owner} is not a function with JSON arguments, and is not run.`);
    return [];
  });
}

function readObject(object: JsonObject, reading: Reading): void {
  const { findings, claims, remarks } = reading;
  if (!Array.isArray(object.findings)) reading.problem ??= "the reply's findings are not a list";
  for (const given of listOf(object.findings)) {
    const item = isObject(given) ? given : { summary: given }, detail = textOf(item.detail);
    const summary = textOf(item.summary) || detail,
      line = typeof item.line === "number" ? item.line : parseInt(textOf(item.line));
    if (summary === "") reading.problem ??= "a finding of the reply has no summary";
    else {
      findings.push({
        summary,
        detail,
        severity: textOf(item.severity),
        category: textOf(item.category),
        confidence: textOf(item.confidence),
        file: textOf(item.file) || undefined,
        line: Number.isSafeInteger(line) && line > 0 ? line : undefined,
        probes: probesOf(item.probe ?? item.probes, "a finding", remarks),
      });
    }
  }
  for (const claim of listOf(object.claims)) {
    const name = isObject(claim) ? textOf(claim.function) : "";
    if (!isObject(claim) || name === "") remarks.push("A claim names no function.");
    else {
      const behaviour = /^chang/i.test(textOf(claim.behaviour)) ? "changed" : "preserved";
      claims.push({
        function: name,
        behaviour,
        probes: probesOf(claim.probes, name, remarks, name),
      });
    }
  }
}

/** `reply` without a model's thinking, and without the pack's own text if the prompt is echoed. */
function ownWords(reply: string, hash: string): string {
  let fenced = false;
  const fence = fenceOf(hash);
  return reply.replace(/^\s*<think>[^]*?(<\/think>|$)/, "").split(/\r?\n/).filter((line) => {
    if (line === `BEGIN DATA ${fence}`) fenced = true;
    const kept = !fenced;
    if (line === `END DATA ${fence}`) fenced = false;
    return kept;
  }).join("\n");
}

export function readReply(reply: string, hash: string): Reading {
  const reading: Reading = { findings: [], claims: [], remarks: [] };
  if (reply.trim() === "") return { ...reading, problem: "the reply is empty" };
  const text = ownWords(reply, hash), { objects: all, fault } = objectsIn(text);
  const objects = all.filter(({ findings }) =>
    !listOf(findings).some((it) => isObject(it) && it.summary === SAMPLE_SUMMARY)
  );
  const ours = objects.filter(({ pack }) => textOf(pack).toLowerCase() === hash);
  for (const object of ours) readObject(object, reading);
  if (objects.some(({ pack }) => /^[\da-f]{64}$/i.test(textOf(pack))) && ours.length === 0) {
    return { ...reading, problem: "the reply is for another pack" };
  }
  if (ours.length > 0 && ours.length < objects.length) {
    reading.remarks.push("Part of the reply does not echo the pack's hash, and was passed over.");
  }
  if (ours.length > 0) return fault ? { ...reading, problem: `the reply ${fault}` } : reading;
  const inText = readTextForm(text);
  if (inText !== undefined && (inText.findings.length > 0 || !(fault || objects.length > 0))) {
    const remarks = ["The reply is in the text form, so nothing shows that it is for this pack."];
    return { ...reading, ...inText, remarks };
  }
  const opening = JSON.stringify(reply.trim().slice(0, 80).toWellFormed());
  const why = objects.length > 0 ? "does not echo the pack's hash" : `is no review: ${opening}`;
  return { ...reading, problem: `the reply ${fault ?? why}` };
}
