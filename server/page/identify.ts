/** Tells what part one file can play on the page. */
import { type CrosscheckOptions, termsOf } from "../../api/crosscheck.ts";
import { classify } from "../../api/read/classify.ts";
import { type Evidence, EvidenceReader, isEnvelope } from "../../api/read/evidence.ts";
import { parseOptional } from "../../api/read/given.ts";
import { readSide } from "../../api/read/side.ts";
import type { Source } from "../../api/read/source.ts";
import type { Work } from "../../api/work.ts";
import { NEWEST } from "../../core/edition.ts";
import { parse } from "../../core/json/encoding.ts";
import { dig, isObject, type Json } from "../../core/json/value.ts";
import { DETAILS_SCHEMA } from "../../core/lean/details.ts";
import { CONTEXT_SCHEMA } from "../../core/measure/context.ts";
import { type AnySide, LABELS } from "../../core/measure/side.ts";
import { POLICY_SCHEMA, readPolicy } from "../../core/policy/policy.ts";
import { askedOf } from "../../core/policy/rules.ts";
import { attempt, invalid, type Refusal } from "../../core/refusal.ts";
import type { Remedy } from "../../core/remedy.ts";
import { count } from "../../core/wording.ts";
import type { Seen } from "./answer.ts";
import { pageAdvice } from "./wording.ts";

export interface Identified extends Seen {
  source: Source;
  /** `hashed` is a side that can be verified alone, and `stored` a receipt or a bundle. */
  part?: "tool" | "history" | "hashed" | "stored" | "target" | "record" | "details";
}

type Found = Omit<Identified, "source">;

const BY_SCHEMA = new Map<Json | undefined, Found>([
  [POLICY_SCHEMA, { belongs: "policy", problem: "It is a policy. Choose it under Options." }],
  [CONTEXT_SCHEMA, { belongs: "context", problem: "It is a context. Choose it under Options." }],
  [DETAILS_SCHEMA, { part: "details", what: "The details of a Lean record", label: "+" }],
]);

/** The remedies that the page has a control for. */
const OPTION_FOR: Partial<Record<Remedy["do"], Seen["remedy"]>> = {
  "read as json": "json",
  "give context": "context",
};

/** Lean's targets and records name no schema, and a policy need not, so their members tell them. */
function byMembers(evidence: Evidence): Found | undefined {
  const value = evidence.is === "document" ? attempt(() => parse(evidence.bytes)) as Json : null;
  const has = (...members: string[]): boolean =>
    members.every((member) => dig(value, member) !== undefined);
  if (has("theorem_name", "lean_version")) {
    return { part: "target", what: "A Lean target", label: "Target" };
  }
  if (has("harness_id", "kernel_checked")) return { part: "record", what: "A Lean record" };
  const isPolicy = isObject(value) && Object.keys(value).length > 0 &&
    !("valid" in attempt(() => readPolicy(value, {})));
  return isPolicy ? BY_SCHEMA.get(POLICY_SCHEMA) : undefined;
}

function described(side: AnySide): string {
  if (side.kind === "replay") {
    return `A recording of replay, ${count(side.recording.functions.length, "function")}`;
  }
  if (side.kind === "history") return `A history, ${count(side.entries.length, "run")}`;
  if (side.kind === "chain") return `A chain, ${count(side.measurements.lanes.size, "lane")}`;
  const format = side.producer === "run" ? "A recording of run" : `Read as ${side.producer}`;
  return `${format}, ${count(side.run.lanes.size + side.run.failed.size, "lane")}`;
}

/** A caught refusal, in the page's words. */
export function problemOf(error: unknown): Seen {
  const { reason, hint = "" } = invalid(error, pageAdvice), { advice } = error as Refusal;
  const sentence = reason.replace(/^(it|the|a) /, (word) => word[0]!.toUpperCase() + word.slice(1));
  const remedy = typeof advice === "object" ? OPTION_FOR[advice.do] : undefined;
  return { problem: `${sentence}. ${hint}`.trim(), remedy };
}

/** Reads the file as the side at `index`. A fault in the `options` is thrown, not put down to it. */
export function* identify(
  source: Source,
  index: number,
  options: CrosscheckOptions,
): Work<Identified> {
  const reading = {
    edition: NEWEST,
    as: options.as,
    asked: askedOf(termsOf(options, NEWEST).policy, LABELS[index]!),
    context: parseOptional("context", [options.contextA, options.contextB][index]),
    sharedContext: parseOptional("context", options.context),
    inputs: parseOptional("inputs", options.inputs),
  };
  let part: Found["part"];
  try {
    const evidence = yield* new EvidenceReader({ keepNative: true, tools: true }).read(source);
    const found = isEnvelope(evidence) ? undefined : classify(evidence, options.as);
    if (found?.is === "document") {
      return { source, ...BY_SCHEMA.get(found.document.schema) ?? { part: "stored" } };
    }
    const told = byMembers(evidence);
    if (told !== undefined) return { source, ...told };
    part = found?.is === "record" || evidence.is === "chain" ? "hashed" : "tool";
    if (evidence.is === "chain" && evidence.recorded?.kind === "history") part = "history";
    return { source, part, what: described(yield* readSide(source, reading)) };
  } catch (error) {
    return { source, part, ...problemOf(error) };
  }
}
