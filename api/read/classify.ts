/** Tells what a file is, once it is known not to be an envelope chain. */
import { isUtf8 } from "node:buffer";
import type { Producer } from "../../adapters/harnesses/producer.ts";
import { producerNamed, PRODUCERS } from "../../adapters/table.ts";
import { adviceFor } from "../../adapters/tools/advice.ts";
import { detectTool, toolFile } from "../../adapters/tools/file.ts";
import { allJson, decodeText } from "../../adapters/tools/parse.ts";
import { TOOLS } from "../../adapters/tools/table.ts";
import { BadToolFile, type Tool, type ToolFile } from "../../adapters/tools/tool.ts";
import { ruleFor } from "../../core/chain/kinds.ts";
import { NotAChain } from "../../core/chain/verifier.ts";
import { type Edition, NEWEST } from "../../core/edition.ts";
import { toUtf8 } from "../../core/json/encoding.ts";
import { dig, isObject, type Json, type JsonObject } from "../../core/json/value.ts";
import { attempt, Refusal } from "../../core/refusal.ts";
import type { Remedy } from "../../core/remedy.ts";
import { type DocumentKind, documentKindOf } from "../documents.ts";
import { type DocumentEvidence, documentValue, type Evidence } from "./evidence.ts";

export type Classified =
  /** A harness's own output. A stdlib or plane chain is the array of its receipts. */
  | { is: "record"; producer: Producer; record: Json }
  | { is: "tool"; tool: Tool; file: ToolFile; evidence: DocumentEvidence }
  | { is: "document"; kind: DocumentKind; document: JsonObject }
  /** JSON, or an intact chain, that nothing reads. */
  | { is: "unknown"; refusal: Refusal };

const AS_JSON: Remedy = { do: "read as json" }, AS_CSV: Remedy = { do: "save as csv" };

function unknown(record: Json, evidence: Evidence): Refusal {
  if (evidence.is === "chain") {
    return new Refusal(
      `the ${evidence.chain.kind} chain is intact, but no adapter reads its measurements`,
      AS_CSV,
    );
  }
  if (dig(record, "context") !== undefined && dig(record, "results") !== undefined) {
    return new BadToolFile("it is a payload that has not been sealed", "Run seal on it first.");
  }
  return new BadToolFile(
    "it is neither a chain nor the output of a known producer",
    { do: "read as json", orCsv: true },
  );
}

/** `refusal`, with what the text seems to be. Only what looks like a chain is called one. */
function advised(text: string, refusal: unknown): Refusal {
  if (!(refusal instanceof Refusal)) throw refusal;
  if (/"(prev|chain|self)_hash"/.test(text) || /^\s*\[\s*\]\s*$/.test(text)) return refusal;
  if (text.trim() === "") {
    return new BadToolFile("the file is empty", "Check that the run which writes it finished.");
  }
  const { what, remedy } = adviceFor(text) ?? {};
  if (refusal instanceof NotAChain) {
    refusal = new Refusal("it is not the output of a known tool", AS_JSON);
  }
  const { message, advice } = refusal as Refusal;
  if (what === undefined) return new BadToolFile(message, advice);
  // How an unknown text begins adds nothing to what it seems to be.
  return new BadToolFile(
    `it seems to be ${what}${advice === AS_CSV ? "" : `; ${message}`}`,
    remedy,
  );
}

function asRecord(record: Json, evidence: Evidence, as: string | undefined): Classified {
  const producer = as === undefined || TOOLS.some(({ name }) => name === as)
    ? PRODUCERS.find((candidate) => candidate.detect(record))
    : producerNamed(as);
  if (producer === undefined) return { is: "unknown", refusal: unknown(record, evidence) };
  return { is: "record", producer, record };
}

function hasHashes(value: Json): boolean {
  const first = Array.isArray(value) ? value[0] : value;
  return documentKindOf(value) !== undefined || PRODUCERS.some(({ detect }) => detect(value)) ||
    (isObject(first) && ruleFor((key) => key in first) !== undefined);
}

/** A comment or a trailing comma, as in a `tsconfig.json`. */
const LOOSE_JSON = /^\s*\/[/*]|,\s*\n\s*[}\]]/m;

/** Whether `bytes` are JSON in which there is nothing to verify. A file that was cut is not. */
export function holdsNoEvidence(bytes: Uint8Array): boolean {
  return attempt(() => {
    const text = decodeText(toUtf8(bytes));
    return (LOOSE_JSON.test(text) && !/[0-9a-f]{64}/.test(text)) ||
      allJson(text, NEWEST).values.every((value) =>
        documentKindOf(value)?.is === "setting" || !hasHashes(value)
      );
  }) === true;
}

function toolOf(file: ToolFile, as: string | undefined): Tool | undefined {
  const named = TOOLS.find(({ name }) => name === as);
  if (as !== undefined && !named?.onlyByName) return named;
  // Hashes must be checked, even where what holds them could pass for a tool's file.
  return file.values.some(hasHashes) ? undefined : named ?? detectTool(file);
}

function classifyText(file: ToolFile, evidence: DocumentEvidence, as?: string): Classified {
  const tool = toolOf(file, as);
  if (tool !== undefined) return { is: "tool", tool, file, evidence };
  if (evidence.wasFolder) {
    const [first] = file.files!.keys();
    throw new Refusal(
      `the folder holds no chain, and ${first} is no known tool's file`,
      /\.json$/i.test(first!) ? AS_JSON : AS_CSV,
    );
  }
  if (file.values.length === 0 && /^\s*[^\s[]/.test(file.text)) {
    const start = JSON.stringify(file.text.trimStart().split(/[\r\n]/, 1)[0]!.slice(0, 40));
    const reason = `it is neither JSON nor the text of a known tool: it begins ${start}`;
    return { is: "unknown", refusal: new Refusal(reason, AS_CSV) };
  }
  // Only tools are forgiven a text that is not exactly one JSON document in UTF-8.
  const exact = file.strict && isUtf8(evidence.bytes) && evidence.bytes[0] !== 0xef;
  const value = documentValue(evidence, exact ? file.values[0] : undefined),
    kind = documentKindOf(value);
  if (kind === undefined) return asRecord(value, evidence, as);
  return { is: "document", kind, document: value as JsonObject };
}

/** Detects the producer or the tool, unless it is named by `as`. The file is parsed once. */
export function classify(evidence: Evidence, as?: string, edition: Edition = NEWEST): Classified {
  if (evidence.is === "chain") return asRecord(evidence.receipts, evidence, as);
  const text = decodeText(evidence.bytes);
  try {
    const found = classifyText(
      toolFile(text, edition, TOOLS.find(({ name }) => name === as)),
      evidence,
      as,
    );
    return found.is === "unknown"
      ? { is: "unknown", refusal: advised(text, found.refusal) }
      : found;
  } catch (error) {
    throw advised(text, error);
  }
}

/** What some evidence is, if it holds measurements. */
export function measured(found: Classified): Exclude<Classified, { is: "document" | "unknown" }> {
  if (found.is === "unknown") throw found.refusal;
  if (found.is !== "document") return found;
  throw new Refusal(
    `it is a ${found.document.schema} document, not a measurement`,
    found.kind.is === "setting" ? found.kind.use : { do: "verify alone" },
  );
}
