/** Reads one side of a comparison: an envelope chain, or a native record that can become one. */
import type { Given } from "../adapters/producer.ts";
import { PRODUCERS } from "../adapters/table.ts";
import { sealPayloads } from "../core/chain/seal.ts";
import type { Side } from "../core/compare/dual.ts";
import { Measurements } from "../core/compare/measurements.ts";
import { checkDocumentSize } from "../core/json/encoding.ts";
import type { Json } from "../core/json/value.ts";
import { canonicalText } from "../core/json/writer.ts";
import { Remarks } from "../core/remarks.ts";
import { detectProducer, nativeRecord } from "./adapt.ts";
import { type Evidence, EvidenceReader } from "./evidence_reader.ts";
import { checkNeeds } from "./given.ts";
import { type Source, sourceOf } from "./source.ts";

/** What a side may need in order to be adapted. */
export interface SideGiven extends Given {
  /** The context for every side that needs one and is given none of its own. */
  sharedContext?: Json;
}

/** A side that was read. */
export interface ReadSide extends Side {
  /** Whether it was a native record, and took a context from the caller. */
  tookContext: boolean;
  /** What a bundle holds for it, if that was asked for. */
  content?: Json;
}

/** One input of a comparison. It is read only once all before it have passed. */
export interface PendingSide {
  name?: string;
  /** The member of a bundle that holds it, for refusals. */
  member?: string;
  read(given: SideGiven): ReadSide;
}

/** Takes the bytes of one side. */
export class SideReader {
  readonly sink: EvidenceReader;
  readonly #measurements = new Measurements();
  readonly #kept: Json[] | undefined;

  /** With `keep`, the side comes with its content. */
  constructor(keep: boolean) {
    const kept = this.#kept = keep ? [] as Json[] : undefined;
    let size = 0;
    this.sink = new EvidenceReader(PRODUCERS, {
      keepNative: true,
      visit: (receipt, index, kind) => {
        if (kind !== "envelope") return;
        this.#measurements.add(receipt, index);
        if (kept === undefined) return;
        checkDocumentSize(size += receipt.length);
        kept.push(receipt.object());
      },
    });
  }

  end(given: SideGiven, name?: string): ReadSide {
    const evidence = this.sink.end();
    if (!("chain" in evidence) || evidence.chain.kind !== "envelope") {
      return adapted(evidence, given, name);
    }
    const { chain, remarks } = evidence;
    return {
      chain,
      remarks,
      measurements: this.#measurements,
      tookContext: false,
      content: this.#kept,
    };
  }
}

function adapted(
  evidence: Evidence,
  { sharedContext, ...own }: SideGiven,
  name?: string,
): ReadSide {
  const record = nativeRecord(evidence), producer = detectProducer(record, evidence);
  const context = own.context ?? (producer.needs.includes("context") ? sharedContext : undefined);
  const given = { ...own, context }, extra = "chain" in evidence ? evidence.remarks : new Remarks();
  checkNeeds(producer, given, name);
  const content = sealPayloads([producer.adapt(record, given, extra)]).receipts,
    side = embeddedSide(content);
  for (const list of ["notes", "warnings"] as const) {
    extra[list].forEach((text) => side.remarks[list].add(text));
  }
  extra.facts.forEach((value, fact) => side.remarks.facts.set(fact, value));
  side.remarks.notes.add(`Adapted as ${producer.name}; the hash shown is that of the envelope.`);
  return { ...side, content, tookContext: context !== undefined };
}

export function pending(source: Source, keep = false): PendingSide {
  return {
    name: source.name,
    read(given: SideGiven): ReadSide {
      const reader = new SideReader(keep);
      source.feed(reader.sink);
      return reader.end(given, source.name);
    },
  };
}

/** A side that a bundle holds. */
export function embedded(content: Json, member?: string): PendingSide {
  return { ...pending(sourceOf(canonicalText(content))), member };
}

export function embeddedSide(content: Json): ReadSide {
  return embedded(content).read({});
}
