/** Reads one side of a comparison: an envelope chain, a harness's native record, or a tool's file. */
import type { Given } from "../../adapters/harnesses/producer.ts";
import { readRun, toolFile } from "../../adapters/tools/file.ts";
import { optionalContext, toolPayload } from "../../adapters/tools/sealed.ts";
import { sealPayloads } from "../../core/chain/seal.ts";
import type { Edition } from "../../core/edition.ts";
import { checkDocumentSize } from "../../core/json/encoding.ts";
import type { Json } from "../../core/json/value.ts";
import { canonicalText } from "../../core/json/writer.ts";
import { Measurements } from "../../core/measure/measurements.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import type { Asked } from "../../core/measure/run_builder.ts";
import type { AnySide } from "../../core/measure/side.ts";
import { Refusal } from "../../core/refusal.ts";
import { sha256 } from "../../core/sha256.ts";
import { finish, type Work } from "../work.ts";
import { type Classified, classify, measured } from "./classify.ts";
import { type ChainEvidence, EvidenceReader } from "./evidence.ts";
import { checkNeeds } from "./given.ts";
import { type Source, sourceOf } from "./source.ts";

/** What a side is read with. */
export interface SideOptions extends Given {
  edition: Edition;
  as?: string;
  asked?: Asked;
  /** The context for every side that needs one and is given none of its own. */
  sharedContext?: Json;
  /** Whether the side comes with its content, for a bundle. */
  keep?: boolean;
}

function sealedSide(
  { chain, remarks, files, recorded }: ChainEvidence,
  measurements: Measurements,
  { edition, asked }: SideOptions,
): AnySide {
  const [file, another] = files, sealed = { sealed: true, hash: chain.terminal, remarks };
  if (recorded !== undefined) return { ...sealed, ...recorded };
  if (file === undefined) {
    return { ...sealed, producer: "envelope", length: chain.length, measurements };
  }
  const { breach, lanes, unmeasured } = measurements;
  if (another || breach || lanes.size + unmeasured.length > 0) {
    throw new Refusal(
      "the chain holds a tool's file and other results too",
      "Give each sealed file a chain of its own.",
    );
  }
  const run = readRun(
    file.tool,
    toolFile(file.text, edition, file.tool),
    remarks,
    file.context,
    asked,
  );
  return { ...sealed, producer: file.tool.name, run };
}

function toolSide(
  { tool, file, evidence: { bytes, remarks } }: Classified & { is: "tool" },
  reading: SideOptions,
): AnySide {
  const { text } = file, context = optionalContext(reading.context ?? reading.sharedContext);
  const run = readRun(tool, file, remarks, context, reading.asked);
  const side = { producer: tool.name, run, remarks };
  if (context === undefined) return { ...side, sealed: false, hash: sha256(text), content: text };
  const payload = toolPayload({ tool, text, digest: sha256(bytes), context });
  const { receipts: content, terminal: hash } = sealPayloads([payload]);
  remarks.warnings.add("It was sealed only now, so nothing protected it from edits before.");
  return { ...side, sealed: true, hash, content, tookContext: true };
}

function recordSide(
  { producer, record }: Classified & { is: "record" },
  remarks: Remarks,
  { sharedContext, ...reading }: SideOptions,
  name?: string,
): AnySide {
  if (producer.needs.includes("context")) reading.context ??= sharedContext;
  checkNeeds(producer, reading, name);
  const content = sealPayloads([producer.adapt(record, reading, remarks)]).receipts;
  const side = finish(readSide(sourceOf(canonicalText(content)), { edition: reading.edition }));
  for (const list of ["notes", "warnings"] as const) {
    remarks[list].forEach((text) => side.remarks[list].add(text));
  }
  remarks.facts.forEach((value, fact) => side.remarks.facts.set(fact, value));
  side.remarks.notes.add(`Adapted as ${producer.name}; the hash shown is that of the envelope.`);
  return { ...side, content, tookContext: reading.context !== undefined };
}

export function* readSide(source: Source, reading: SideOptions): Work<AnySide> {
  const measurements = new Measurements(), content: Json[] = [];
  let size = 0;
  const evidence = yield* new EvidenceReader({
    keepNative: true,
    tools: true,
    visit(receipt, index, kind): void {
      if (kind !== "envelope") return;
      measurements.add(receipt, index);
      if (!reading.keep) return;
      checkDocumentSize(size += receipt.length);
      content.push(receipt.object());
    },
  }).read(source);
  const found = measured(classify(evidence, source.stored?.tool ?? reading.as, reading.edition));
  if (found.is === "tool") return toolSide(found, reading);
  if (found.is === "record") return recordSide(found, evidence.remarks, reading, source.name);
  return { ...sealedSide(found.evidence, measurements, reading), content };
}
