/** Reads one side of a comparison: an envelope chain, or a native record that can become one. */
import { sealPayloads } from "../core/chain/seal.ts";
import type { Side } from "../core/compare/dual.ts";
import { Measurements } from "../core/compare/measurements.ts";
import type { Json } from "../core/json/value.ts";
import { canonicalText } from "../core/json/writer.ts";
import { Refusal } from "../core/refusal.ts";
import { shellPath } from "../core/text.ts";
import { detectProducer, nativeRecord } from "./adapt.ts";
import { type Evidence, EvidenceReader } from "./evidence_reader.ts";
import { type Source, sourceOf } from "./source.ts";
import { PRODUCERS } from "../adapters/table.ts";
import { Remarks } from "../core/remarks.ts";

/** Takes the bytes of one side. */
export class SideReader {
  readonly #measurements = new Measurements();
  readonly sink: EvidenceReader = new EvidenceReader(PRODUCERS, {
    onEnvelope: (receipt, index) => this.#measurements.add(receipt, index),
    keepNative: true,
  });

  end(name?: string): Side {
    return toSide(this.sink.end(), this.#measurements, name);
  }
}

export function readSide(source: Source): Side {
  const reader = new SideReader();
  source.feed(reader.sink);
  return reader.end(source.name);
}

function toSide(evidence: Evidence, measurements: Measurements, name?: string): Side {
  if ("chain" in evidence && evidence.chain.kind === "envelope") {
    return { chain: evidence.chain, measurements, remarks: evidence.remarks };
  }
  const record = nativeRecord(evidence), producer = detectProducer(record, evidence);
  if (producer.needs.length > 0) {
    throw new Refusal(
      `it is ${producer.name} output, which must be adapted first`,
      `Run: deno run -RW cli.ts adapt ${
        shellPath(name ?? "FILE")
      } ${producer.needs} --out chain.json`,
    );
  }
  const side = embeddedSide(sealPayloads([producer.adapt(record, {}, new Remarks())]).receipts);
  side.remarks.notes.add(`Adapted as ${producer.name}; the hash shown is that of the envelope.`);
  return side;
}

/** A side whose chain is already a value. */
export function embeddedSide(chain: Json): Side {
  return readSide(sourceOf(canonicalText(chain)));
}
