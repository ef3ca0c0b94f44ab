/** Reads one side of a comparison: an envelope chain, a harness's native record, or a tool's file. */
import type { Given, Producer } from "../../adapters/harnesses/producer.ts";
import { sealPayloads } from "../../core/chain/seal.ts";
import type { Edition } from "../../core/edition.ts";
import type { Json } from "../../core/json/value.ts";
import { canonicalText } from "../../core/json/writer.ts";
import { MAX_DOCUMENT_BYTES } from "../../core/limits.ts";
import { Measurements } from "../../core/measure/measurements.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import type { ReadingHints } from "../../core/measure/run_builder.ts";
import type { AnySide } from "../../core/measure/side.ts";
import { Refusal } from "../../core/refusal.ts";
import { OnDemand, type Work } from "../work.ts";
import { type ChainEvidence, EvidenceReader, isEnvelope } from "./evidence.ts";
import { checkNeeds } from "./given.ts";
import { type Source, sourceOf } from "./source.ts";

export const TOOL_SIDES = new OnDemand(() => import("./tool_side.ts"));

/** What a side is read with. */
export interface SideOptions extends Given {
  edition: Edition;
  as?: string;
  asked?: ReadingHints;
  /** The context for every side that needs one and is given none of its own. */
  sharedContext?: Json;
  /** Whether the side is kept as a bundle holds it. */
  keep?: boolean;
}

function* envelopeSide(
  { chain, remarks, files, recorded }: ChainEvidence,
  measurements: Measurements,
  reading: SideOptions,
): Work<AnySide> {
  const [file, another] = files, sealed = { sealed: true, hash: chain.terminal, remarks };
  if (recorded !== undefined) return { ...sealed, ...recorded };
  if (file === undefined) {
    return { ...sealed, kind: "chain", producer: "envelope", length: chain.length, measurements };
  }
  const { breach, lanes, unmeasured } = measurements;
  if (another || breach || lanes.size + unmeasured.length > 0) {
    throw new Refusal(
      "the chain holds a tool's file and other results too",
      "Give each sealed file a chain of its own.",
    );
  }
  const { readSealedFile } = yield* TOOL_SIDES.load();
  return { ...sealed, ...readSealedFile(file, remarks, reading) };
}

/** A harness's native record is adapted to an envelope chain, which is then read as any other. */
function* recordSide(
  { producer, record }: { producer: Producer; record: Json },
  remarks: Remarks,
  { sharedContext, ...reading }: SideOptions,
  name?: string,
): Work<AnySide> {
  if (producer.needs.includes("context")) reading.context ??= sharedContext;
  checkNeeds(producer, reading, name);
  const { receipts } = sealPayloads([producer.adapt(record, reading, remarks)]);
  const { edition, keep } = reading;
  const side = yield* readSide(sourceOf(canonicalText(receipts)), { edition, keep });
  for (const list of ["notes", "warnings"] as const) {
    remarks[list].forEach((text) => side.remarks[list].add(text));
  }
  remarks.facts.forEach((value, fact) => side.remarks.facts.set(fact, value));
  side.remarks.notes.add(`Adapted as ${producer.name}; the hash shown is that of the envelope.`);
  return { ...side, tookContext: reading.context !== undefined };
}

export function* readSide(source: Source, reading: SideOptions): Work<AnySide> {
  const { edition, keep } = reading, measurements = new Measurements(), bundled: string[] = [];
  let size = 0;
  const evidence = yield* new EvidenceReader({
    edition,
    keepNative: true,
    tools: true,
    visit(receipt, index, kind): void {
      if (kind !== "envelope") return;
      measurements.add(receipt, index);
      // Once it is too large for a bundle, which will refuse it, the rest need not be held.
      if (!keep || size > MAX_DOCUMENT_BYTES) return;
      bundled.push(canonicalText(receipt.object()));
      size += bundled.at(-1)!.length;
    },
  }).read(source);
  if (isEnvelope(evidence)) {
    return { ...yield* envelopeSide(evidence, measurements, reading), bundled };
  }
  const { classify, measured, toolSide } = yield* TOOL_SIDES.load();
  const found = measured(classify(evidence, source.stored?.tool ?? reading.as, edition));
  return found.is === "tool"
    ? toolSide(found, reading.context ?? reading.sharedContext, reading)
    : yield* recordSide(found, evidence.remarks, reading, source.name);
}
