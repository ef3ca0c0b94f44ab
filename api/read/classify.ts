/** What some evidence is, if it is not an envelope chain: a harness's record, or a tool's file. */
import type { Producer } from "../../adapters/harnesses/producer.ts";
import { producerNamed, PRODUCERS } from "../../adapters/table.ts";
import { decodeText, detectTool, toolFile } from "../../adapters/tools/file.ts";
import { TOOLS } from "../../adapters/tools/table.ts";
import type { Tool, ToolFile } from "../../adapters/tools/tool.ts";
import { dig, type Json } from "../../core/json/value.ts";
import { Refusal } from "../../core/refusal.ts";
import { type DocumentEvidence, documentValue, type Evidence } from "./evidence.ts";

export type Identified = { producer: Producer; record: Json } | { tool: Tool; file: ToolFile };

const SEAL_HINT =
  "Save its numbers as CSV with the columns lane, metric and value, or put them in a payload and run seal.";

function unknown(record: Json, evidence: Evidence): Refusal {
  if ("chain" in evidence) {
    return new Refusal(
      `the ${evidence.chain.kind} chain is intact, but no adapter reads its measurements`,
      SEAL_HINT,
    );
  }
  const schema = dig(record, "schema");
  if (typeof schema === "string" && /^(szl\.(crosscheck|lean)|crosscheck\.)/.test(schema)) {
    return new Refusal(
      `it is a ${schema} document, not a measurement`,
      "To check a receipt or a bundle, run verify.",
    );
  }
  if (dig(record, "context") !== undefined && dig(record, "results") !== undefined) {
    return new Refusal("it is a payload that has not been sealed", "Run seal on it first.");
  }
  return new Refusal("it is neither a chain nor the output of a known producer", SEAL_HINT);
}

/** The tool whose file a document is, if any. */
export function asToolFile(
  { bytes }: DocumentEvidence,
  as?: string,
): { tool: Tool; file: ToolFile } | undefined {
  const file = toolFile(decodeText(bytes));
  const tool = as === undefined ? detectTool(file) : TOOLS.find(({ name }) => name === as);
  // A harness's own hashes must be checked, even where its record could pass for a tool's.
  if (
    tool !== undefined &&
    (as !== undefined ||
      !file.values.some((value) => PRODUCERS.some(({ detect }) => detect(value))))
  ) return { tool, file };
  if (file.values.length === 0 && /^\s*[^\s[]/.test(file.text)) {
    const start = JSON.stringify(file.text.trimStart().split(/[\r\n]/, 1)[0]!.slice(0, 40));
    throw new Refusal(
      `it is neither JSON nor the text of a known tool: it begins ${start}`,
      SEAL_HINT,
    );
  }
  return undefined;
}

/** Detects the producer or the tool, unless it is named by `as`. */
export function identify(evidence: Evidence, as?: string): Identified {
  if ("chain" in evidence && evidence.chain.kind === "envelope") {
    throw new Refusal("it is already an envelope chain", "Give it straight to crosscheck.");
  }
  const found = "chain" in evidence ? undefined : asToolFile(evidence, as);
  if (found !== undefined) return found;
  const record = "chain" in evidence ? evidence.receipts : documentValue(evidence);
  const producer = as === undefined
    ? PRODUCERS.find((candidate) => candidate.detect(record))
    : producerNamed(as);
  if (producer === undefined) throw unknown(record, evidence);
  return { producer, record };
}
