/**
 * Tells chains from other documents as their bytes arrive. A chain is verified on the way and not
 * kept; anything else is gathered whole.
 */
import { recheckEnvelope } from "../../adapters/recheck.ts";
import type { SealedFile } from "../../adapters/tools/sealed.ts";
import { type ChainKind, ruleFor } from "../../core/chain/kinds.ts";
import { Splitter } from "../../core/chain/splitter.ts";
import { type Chain, ChainVerifier, NotAChain, type Visitor } from "../../core/chain/verifier.ts";
import { type Edition, NEWEST } from "../../core/edition.ts";
import { checkDocumentSize, concat, type Input, Recoder } from "../../core/json/encoding.ts";
import { readJson } from "../../core/json/reader.ts";
import { MalformedJson } from "../../core/json/syntax_error.ts";
import { isObject, type Json } from "../../core/json/value.ts";
import { MAX_DOCUMENT_BYTES, MAX_RECEIPT_BYTES, MIB } from "../../core/limits.ts";
import { Remarks } from "../../core/measure/remarks.ts";
import type { OwnContent, Recorder } from "../../core/measure/side.ts";
import { Refusal, within } from "../../core/refusal.ts";
import { awaited, finish, type Work } from "../work.ts";
import { recorderFor } from "./recordings.ts";
import { type ByteSink, type Source, sourceOf } from "./source.ts";

/** A chain that verified. */
export interface ChainEvidence {
  is: "chain";
  chain: Chain;
  remarks: Remarks;
  /** The receipts of a stdlib or plane chain, if they were asked for. */
  receipts: Json[];
  /** The first and the last of the tools' files that it seals. */
  files: SealedFile[];
  /** What it holds, if it is a recording or a history. */
  recorded?: OwnContent;
  /** Whether it is one bare object, as other documents are. */
  lone: boolean;
}

/** A document that is not a chain. */
export interface DocumentEvidence {
  is: "document";
  /** Its text as UTF-8. */
  bytes: Uint8Array;
  /** Why it is not a chain. */
  refusal: Refusal;
  remarks: Remarks;
  /** Set if the bytes stand for a folder. */
  wasFolder?: boolean;
}

export type Evidence = ChainEvidence | DocumentEvidence;

/** Whether it is our own kind of chain, as opposed to a harness's. */
export function isEnvelope(
  evidence: Evidence,
): evidence is ChainEvidence & { chain: { kind: "envelope" } } {
  return evidence.is === "chain" && evidence.chain.kind === "envelope";
}

export interface ReadOptions {
  /** The rules to read a recording by, the newest by default. */
  edition?: Edition;
  /** Sees each receipt once it has been checked. */
  visit?: Visitor;
  /** Keep the receipts of a stdlib or plane chain, so that it can be adapted. */
  keepNative?: boolean;
  /** Whether it may be a tool's file or folder. */
  tools?: boolean;
  /** Sees the bytes as they were saved. */
  tap?(chunk: Uint8Array): void;
}

export class EvidenceReader implements ByteSink {
  readonly #verifier: ChainVerifier;
  readonly remarks: Remarks = new Remarks();
  readonly #receipts: Json[] = [];
  readonly #files: SealedFile[] = [];
  readonly #options: ReadOptions;
  #recorder: Recorder | undefined;
  #recoder = new Recoder();
  #splitter: Splitter;
  /** The current file of a folder, and how many receipts came before it. */
  #file: { name: string; before: number } | undefined;
  /** All bytes so far, until they turn out to be a chain. */
  #held: Uint8Array[] = [];
  #size = 0;
  #notChain: Refusal | undefined;

  constructor(options: ReadOptions = {}) {
    this.#options = options;
    let kept = 0;
    this.#verifier = new ChainVerifier((receipt, index, kind) => {
      if (kind === "envelope") {
        if (index === 0) this.#recorder = recorderFor(receipt.value("schema"));
        if (this.#recorder) {
          within(`receipt ${index}`, () => this.#recorder!.add(receipt.object(), index));
        }
        const file = recheckEnvelope(receipt, index, this.remarks);
        if (file !== undefined) this.#files[Math.min(1, this.#files.length)] = file;
      } else if (options.keepNative) {
        if ((kept += receipt.length) > MAX_RECEIPT_BYTES) {
          const most = `${MAX_RECEIPT_BYTES / MIB} MiB`;
          throw new Refusal(`a ${kind} chain of more than ${most} does not fit in an envelope`);
        }
        this.#receipts.push(receipt.object());
      }
      options.visit?.(receipt, index, kind);
    });
    this.#splitter = new Splitter(this.#verifier);
  }

  /** The kind of chain, once the first receipt has been seen. */
  get kind(): ChainKind | undefined {
    return this.#verifier.rule?.kind;
  }

  /** Whether it is a recording, which is held whole as it is read. */
  get isRecording(): boolean {
    return this.#recorder !== undefined;
  }

  startFile(name: string): void {
    if (this.#file !== undefined) this.#endFile();
    this.#recoder = new Recoder();
    this.#splitter = new Splitter(this.#verifier);
    this.#file = { name, before: this.#verifier.length };
  }

  skipFiles(names: string[]): void {
    this.remarks.warnings.add(
      `These files are not JSON by name, and were not read: ${names.join(", ")}.`,
    );
  }

  push(chunk: Uint8Array, stable = false): void {
    this.#options.tap?.(chunk);
    this.#inFile(() => this.#take(this.#recoder.push(chunk), stable));
  }

  *read(source: Source): Work<Evidence> {
    try {
      yield* source.feed(this) ?? [];
      this.#endFile();
    } catch (error) {
      const mayBeTools = this.#options.tools && this.kind === undefined;
      if (!mayBeTools || !(error instanceof Refusal) || !source.folder) throw error;
      const bytes = (yield* awaited(import("./folder.ts"))).folderBytes(source.folder);
      if (!bytes) throw error;
      return { is: "document", bytes, refusal: error, remarks: new Remarks(), wasFolder: true };
    }
    // What holds no receipt at all may be a tool's empty file.
    if (this.#options.tools) this.#asChain(() => void this.#verifier.chain());
    const { remarks } = this, refusal = this.#notChain;
    if (refusal !== undefined) {
      return { is: "document", bytes: concat(this.#held), refusal, remarks };
    }
    const chain = this.#verifier.chain(), lone = chain.length === 1 && !this.#splitter.inArray;
    const recorded = this.#recorder?.finish(remarks, this.#options.edition ?? NEWEST);
    const receipts = this.#receipts, files = this.#files;
    return { is: "chain", chain, remarks, receipts, files, recorded, lone };
  }

  #endFile(): void {
    this.#inFile(() => {
      this.#take(this.#recoder.end());
      this.#asChain(() => this.#splitter.end());
      if (this.#file?.before === this.#verifier.length) {
        throw new NotAChain("The file holds no receipt.");
      }
    });
  }

  #inFile(work: () => void): void {
    if (this.#file === undefined) work();
    else within(this.#file.name, work);
  }

  #take(bytes: Uint8Array, stable = false): void {
    this.#asChain(() => this.#splitter.push(bytes));
    if (this.kind !== undefined) return void (this.#held = []);
    this.#size += bytes.length;
    if (this.#size > MAX_DOCUMENT_BYTES && this.#notChain instanceof MalformedJson) {
      // A chain has no limit, so what is wrong with one is its first receipt.
      const opening = new TextDecoder().decode((this.#held[0] ?? bytes).subarray(0, 65536));
      if (/^\s*(\[\s*)?\{/.test(opening)) throw this.#notChain;
    }
    checkDocumentSize(this.#size);
    if (bytes.length > 0) this.#held.push(stable ? bytes : new Uint8Array(bytes));
  }

  /** Runs a step of chain verification. Failing before any receipt, it settles on a document. */
  #asChain(step: () => void): void {
    if (this.#notChain !== undefined) return;
    try {
      step();
    } catch (error) {
      if (!(error instanceof Refusal) || this.kind !== undefined || this.#file) throw error;
      if (
        this.#splitter.inArray && !(error instanceof NotAChain || error instanceof MalformedJson)
      ) throw error;
      this.#notChain = error;
    }
  }
}

/** The chain that `input` holds. */
export function readChain(input: Input, options?: ReadOptions): ChainEvidence {
  const evidence = finish(new EvidenceReader(options).read(sourceOf(input)));
  if (evidence.is === "chain") return evidence;
  throw evidence.refusal;
}

/** A JSON document's `value`, parsed unless given. What fails as a chain is refused for that. */
export function documentValue({ bytes, refusal }: DocumentEvidence, value?: Json): Json {
  try {
    value ??= readJson(bytes);
  } catch (error) {
    // JSON Lines stop the reader at the second line, which is not what is wrong with them.
    const lines = error instanceof MalformedJson && refusal instanceof NotAChain &&
      /^\s*\{.*\}\s*\n\s*\{/.test(new TextDecoder().decode(bytes.subarray(0, 65536)));
    throw lines ? refusal : error;
  }
  if (isObject(value) && ruleFor((key) => key in value)) throw refusal;
  if (Array.isArray(value) && !isObject(value[0])) {
    throw new NotAChain("Each receipt must be an object.");
  }
  return value;
}
