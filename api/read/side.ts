/** Reads one side of a comparison: an envelope chain, a harness's native record, or a tool's file. */
import type { Given } from "../../adapters/harnesses/producer.ts";
import { RECHECKERS } from "../../adapters/table.ts";
import { readRun, toolFile } from "../../adapters/tools/file.ts";
import { holdsFile, openEnvelope, type SealedFile } from "../../adapters/tools/sealed.ts";
import { sealPayloads } from "../../core/chain/seal.ts";
import type { Side } from "../../core/dual/receipt.ts";
import { checkDocumentSize } from "../../core/json/encoding.ts";
import type { Json } from "../../core/json/value.ts";
import { canonicalText } from "../../core/json/writer.ts";
import { Measurements } from "../../core/measure/measurements.ts";
import type { Participant } from "../../core/policy/receipt.ts";
import { Refusal } from "../../core/refusal.ts";
import { sha256 } from "../../core/sha256.ts";
import { payloadOf } from "../adapt.ts";
import { identify } from "./classify.ts";
import { type ChainEvidence, type Evidence, EvidenceReader } from "./evidence.ts";
import { type Source, sourceOf } from "./source.ts";

/** What a side may need in order to be adapted. */
export interface SideGiven extends Given {
  /** The context for every side that needs one and is given none of its own. */
  sharedContext?: Json;
}

/** A side that was read: a chain's measurements, or a tool's. */
export type ReadSide = (Side | Participant) & {
  /** Whether it took a context from the caller. */
  tookContext: boolean;
  /** What a bundle holds for it, if that was asked for. */
  content?: Json;
};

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
  readonly #files: SealedFile[] = [];
  readonly #kept: Json[] | undefined;

  /** With `keep`, the side comes with its content. */
  constructor(keep: boolean) {
    const kept = this.#kept = keep ? [] as Json[] : undefined;
    let size = 0;
    this.sink = new EvidenceReader(RECHECKERS, {
      keepNative: true,
      visit: (receipt, index, kind) => {
        if (kind !== "envelope") return;
        this.#measurements.add(receipt, index);
        if (this.#files.length < 2 && holdsFile(receipt)) {
          this.#files.push(openEnvelope(receipt.object()));
        }
        if (kept === undefined) return;
        checkDocumentSize(size += receipt.length);
        kept.push(receipt.object());
      },
    });
  }

  end(given: SideGiven, name?: string): ReadSide {
    const evidence = this.sink.end();
    if (!("chain" in evidence) || evidence.chain.kind !== "envelope") {
      return this.#native(evidence, given, name);
    }
    return { ...this.#sealed(evidence), tookContext: false, content: this.#kept };
  }

  #sealed({ chain, remarks }: ChainEvidence): Side | Participant {
    const [file, another] = this.#files, measurements = this.#measurements;
    if (file === undefined) return { chain, remarks, measurements };
    if (
      another || measurements.breach || measurements.lanes.size + measurements.unmeasured.length > 0
    ) {
      throw new Refusal(
        "the chain holds a tool's file and other results too",
        "Give each sealed file a chain of its own.",
      );
    }
    const run = readRun(file.tool, toolFile(file.text), remarks, file.context);
    return {
      identity: { producer: file.tool.name, sealed: true, hash: chain.terminal },
      run,
      remarks,
    };
  }

  #native(evidence: Evidence, { sharedContext, ...own }: SideGiven, name?: string): ReadSide {
    const found = identify(evidence), { remarks } = this.sink;
    const context = own.context ??
      ("tool" in found || found.producer.needs.includes("context") ? sharedContext : undefined);
    if ("tool" in found && context === undefined) {
      const { tool, file } = found,
        identity = { producer: tool.name, sealed: false, hash: sha256(file.text) };
      return {
        identity,
        run: readRun(tool, file, remarks),
        remarks,
        tookContext: false,
        content: file.text,
      };
    }
    const saved = (): Uint8Array => "bytes" in evidence ? evidence.bytes : new Uint8Array();
    const content =
      sealPayloads([payloadOf(found, { ...own, context }, remarks, saved, name)]).receipts;
    const side = embedded(content).read({});
    for (const list of ["notes", "warnings"] as const) {
      remarks[list].forEach((text) => side.remarks[list].add(text));
    }
    remarks.facts.forEach((value, fact) => side.remarks.facts.set(fact, value));
    if ("tool" in found) {
      side.remarks.warnings.add(
        "It was sealed only now, so nothing protected it from edits before.",
      );
    } else {
      const { name: producer } = found.producer;
      side.remarks.notes.add(`Adapted as ${producer}; the hash shown is that of the envelope.`);
    }
    return { ...side, content, tookContext: context !== undefined };
  }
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

/** A side that a bundle holds: a chain, or the text of a tool's file. */
export function embedded(content: Json, member?: string): PendingSide {
  return {
    ...pending(sourceOf(typeof content === "string" ? content : canonicalText(content))),
    member,
  };
}
