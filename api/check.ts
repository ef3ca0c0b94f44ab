/** One verification, from the first byte to the result. */
import { checkMac } from "../adapters/harnesses/szl/plane_mac.ts";
import { PRODUCERS, RECHECKERS } from "../adapters/table.ts";
import { checkSource, holdsFile, openEnvelope, type SealedFile } from "../adapters/tools/sealed.ts";
import { toBytes } from "../core/json/encoding.ts";
import { dig, type Json, type JsonObject } from "../core/json/value.ts";
import { digest } from "../core/json/writer.ts";
import { Remarks } from "../core/measure/remarks.ts";
import { attempt, invalid, Refusal } from "../core/refusal.ts";
import { checkSignature, type Subject } from "../core/signature/check.ts";
import { readPublicKey } from "../core/signature/keys.ts";
import type { Broken, Intact, IntactChain } from "../core/verdict/intact.ts";
import { DOCUMENTS } from "./documents.ts";
import { asToolFile } from "./read/classify.ts";
import {
  type ChainEvidence,
  type DocumentEvidence,
  documentValue,
  EvidenceReader,
} from "./read/evidence.ts";
import { readMacKey } from "./read/given.ts";
import type { VerifyOptions } from "./verify.ts";

export const EXPECTED_HASH = /^[0-9a-f]{64}$/i;

/** What a signature on `result` commits to: always the whole document. */
export function subjectOf(result: Intact): Subject {
  if (result.kind === "native") return { kind: result.kind, hash: result.digest };
  const { kind, hash } = result;
  return "length" in result ? { kind, hash, length: result.length } : { kind, hash };
}

function listed({ warnings, notes }: Remarks): string[] {
  return [...warnings, ...notes];
}

function checkExpected(found: Intact, expect: string): void {
  if (!EXPECTED_HASH.test(expect)) {
    throw new Refusal("the expected hash must be 64 hex digits", "Give the whole hash.");
  }
  if ([found.hash, subjectOf(found).hash].includes(expect.toLowerCase())) return;
  const isChain = "terminal" in found;
  throw new Refusal(
    `the ${isChain ? "terminal" : "hash"} is ${found.hash}, not the expected ${expect}`,
    isChain ? "The chain was cut short, extended or rewritten." : "This is another document.",
  );
}

function unpinned(found: Intact, expect: string | undefined): string {
  if (expect !== undefined) {
    return "The expected hash is its own, which does not cover all of it. Only its digest pins the rest.";
  }
  if ("terminal" in found) {
    return "The end is unpinned: a chain cut short or resealed would verify too. Pin it with an expected hash.";
  }
  return `It is unpinned: a document rewritten whole would verify too. Pin it with an expected ${
    found.kind === "native" ? "digest" : "hash"
  }.`;
}

export class Check {
  readonly reader: EvidenceReader;
  readonly #options: VerifyOptions;
  readonly #chainOnly: boolean;
  #macKey: Uint8Array | undefined;
  /** The last tool's file that the chain holds, if a source is to be held against it. */
  #sealed: SealedFile | undefined;
  #kind: string | undefined;

  constructor(options: VerifyOptions, chainOnly: boolean) {
    this.#options = options;
    this.#chainOnly = chainOnly;
    this.reader = new EvidenceReader(RECHECKERS, {
      visit: (receipt, index, kind) => {
        if (options.source !== undefined && holdsFile(receipt)) {
          this.#sealed = openEnvelope(receipt.object());
        }
        if (kind !== "plane" || (options.macKey === undefined && receipt.find("auth") < 0)) return;
        checkMac(
          receipt.object(),
          index,
          this.#macKey,
          this.reader.remarks,
        );
      },
    });
  }

  /** Refuses a bad key before a long document is read. */
  start(): void {
    const { key, macKey } = this.#options;
    if (key !== undefined) readPublicKey(key);
    this.#macKey = readMacKey(macKey);
  }

  finish(): Intact {
    const evidence = this.reader.end();
    const found = "chain" in evidence ? this.#chain(evidence) : this.#document(evidence);
    if (this.#options.macKey !== undefined && found.kind !== "plane") {
      throw new Refusal("a MAC key is given, but only plane receipts have MACs");
    }
    if (this.#options.source !== undefined) {
      if (this.#sealed === undefined) {
        throw new Refusal("a source is given, but no tool's file is sealed here");
      }
      checkSource(this.#sealed, toBytes(this.#options.source));
      found.notes.push("The source file is, byte for byte, the one that was sealed.");
    }
    return this.#pin(found);
  }

  fail(error: unknown): Broken {
    const { valid, ...why } = invalid(error);
    return { valid, kind: this.#kind ?? this.reader.kind ?? "unknown", ...why };
  }

  #chain({ chain: { kind, terminal, length }, remarks }: ChainEvidence): IntactChain {
    return {
      valid: true,
      kind,
      hash: terminal,
      terminal,
      length,
      pinned: false,
      notes: listed(remarks),
    };
  }

  #document(evidence: DocumentEvidence): Intact {
    if (this.#chainOnly) {
      // A syntax error says more than that the document is no chain.
      documentValue(evidence);
      throw evidence.refusal;
    }
    const value = this.#explainingTools(evidence, () => documentValue(evidence));
    const rule = DOCUMENTS.get(dig(value, "schema"));
    if (rule === undefined) {
      return this.#explainingTools(evidence, () => this.#native(value, evidence));
    }
    this.#kind = rule.kind;
    const { notes, ...found } = rule.check(value as JsonObject);
    return { valid: true, kind: rule.kind, ...found, pinned: false, notes };
  }

  /** Runs `work`. If that refuses a benchmark tool's file, the refusal says what it is instead. */
  #explainingTools<T>(evidence: DocumentEvidence, work: () => T): T {
    try {
      return work();
    } catch (error) {
      const found = attempt(() => asToolFile(evidence));
      if (found === undefined || !("tool" in found)) throw error;
      throw new Refusal(
        `it is a ${found.tool.name} file, which has no hash to verify`,
        "Seal it with adapt, or give it straight to crosscheck.",
      );
    }
  }

  #native(record: Json, evidence: DocumentEvidence): Intact {
    const producer = PRODUCERS.find((candidate) => candidate.detect(record));
    if (producer === undefined) {
      throw new Refusal(
        "it is not a chain, a bundle, a receipt or a harness's output of a known kind",
        evidence.refusal.hint,
      );
    }
    const kind = this.#kind = "native" as const, remarks = new Remarks();
    const { hash, measurementsHashed, bound, uncovered } = producer.inspect(record, {}, remarks);
    if (bound.length > 0) remarks.notes.add(`Its own hashes cover: ${bound.join("; ")}.`);
    if (uncovered.length > 0) {
      remarks.notes.add(`No hash of its own covers: ${uncovered.join("; ")}.`);
    }
    const notes = listed(remarks);
    return {
      valid: true,
      kind,
      producer: producer.name,
      hash,
      digest: digest(record),
      measurementsHashed,
      pinned: false,
      notes,
    };
  }

  #pin(found: Intact): Intact {
    const { expect, signature, key } = this.#options;
    if (expect !== undefined) checkExpected(found, expect);
    if (signature !== undefined && key !== undefined) {
      if (found.kind === "native") {
        found.notes.push("The signature covers all of it, measurements included.");
      }
      return { ...found, pinned: true, signedBy: checkSignature(subjectOf(found), signature, key) };
    }
    found.pinned = expect?.toLowerCase() === subjectOf(found).hash;
    if (!found.pinned) found.notes.push(unpinned(found, expect));
    return found;
  }
}
