/** Reads one side of a comparison: an envelope chain, or a native record that can become one. */
import { sealPayloads } from "../core/chain/seal.ts";
import type { Side } from "../core/compare/dual.ts";
import { Measurements } from "../core/compare/measurements.ts";
import type { Json } from "../core/json/value.ts";
import { canonicalText } from "../core/json/writer.ts";
import { Refusal } from "../core/refusal.ts";
import { shellWord } from "../core/text.ts";
import { detectProducer, nativeRecord } from "./adapt.ts";
import { readEvidence } from "./evidence_reader.ts";
import { type Source, sourceOf } from "./source.ts";

export function readSide(source: Source): Side {
  const measurements = new Measurements();
  const evidence = readEvidence(source, {
    onEnvelope: (receipt, index) => measurements.add(receipt, index),
    keepNative: true,
  });
  if ("chain" in evidence && evidence.chain.kind === "envelope") {
    return { chain: evidence.chain, measurements, remarks: evidence.remarks };
  }
  const record = nativeRecord(evidence), producer = detectProducer(record, evidence);
  if (producer.needs !== "") {
    throw new Refusal(
      `it is ${producer.name} output, which must be adapted first`,
      `Run: deno run -RW cli.ts adapt ${
        shellWord(source.name ?? "FILE")
      } ${producer.needs} --out chain.json`,
    );
  }
  const side = embeddedSide(sealPayloads([producer.adapt(record, {})]).receipts);
  side.remarks.notes.add(`Adapted as ${producer.name}; the hash shown is that of the envelope.`);
  return side;
}

/** A side whose chain is already a value. */
export function embeddedSide(chain: Json): Side {
  return readSide(sourceOf(canonicalText(chain)));
}
