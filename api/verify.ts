/** Whether a document is intact, whatever verdict it holds. */
import type { Input } from "../core/json/encoding.ts";
import { isInput, toBytes } from "../core/json/encoding.ts";
import { isObject } from "../core/json/value.ts";
import { type Invalid, invalid, Refusal } from "../core/refusal.ts";
import { DOCUMENTS } from "./documents.ts";
import {
  type ChainEvidence,
  type DocumentEvidence,
  documentValue,
  EvidenceReader,
} from "./evidence_reader.ts";
import { type Source, sourceOf } from "./source.ts";
import { checkOptions } from "./options.ts";
import { PRODUCERS } from "../adapters/table.ts";

/** What holds for everything that is intact. */
export interface IntactBase {
  /** Always true. */
  valid: true;
  /** The hash that identifies it. For a chain, that is its terminal. */
  hash: string;
  /** Whether the hash was checked against one known from elsewhere. */
  pinned: boolean;
  /** What was not checked. */
  notes: string[];
}

/** A chain that is intact. */
export interface IntactChain extends IntactBase {
  /** The kind of chain. */
  kind: "envelope" | "stdlib" | "plane";
  /** The hash of its last receipt. */
  terminal: string;
  /** How many receipts it has. */
  length: number;
}

/** A receipt or a bundle that is intact. */
export interface IntactReceipt extends IntactBase {
  /** The kind of document. */
  kind: "bundle" | "dual-receipt" | "lean-receipt";
  /** The verdict that it holds. */
  verdict: "CONSISTENT" | "DIVERGENT" | "INCOMPARABLE";
}

/** A document that is intact. Later releases may add kinds. */
export type Intact = IntactChain | IntactReceipt;

/** A document that is not intact. */
export interface Broken extends Invalid {
  /** What it was taken for, or `unknown`. */
  kind: string;
}

/** Options for {@linkcode verify} and {@linkcode verifyChain}. */
export interface VerifyOptions {
  /** The hash that the document, or a chain's last receipt, must have. */
  expect?: string;
}

/** A stream of bytes, such as a `ReadableStream` or an open file's `readable`. */
export type ByteStream = AsyncIterable<Uint8Array>;

export const EXPECTED_HASH = /^[0-9a-f]{64}$/i;

/** One verification, from the first byte to the result. */
class Check {
  readonly reader = new EvidenceReader(PRODUCERS);
  readonly #options: VerifyOptions;
  readonly #chainOnly: boolean;
  #kind: string | undefined;

  constructor(options: VerifyOptions, chainOnly: boolean) {
    checkOptions(chainOnly ? "verifyChain" : "verify", options, { expect: "a string" });
    this.#options = options;
    this.#chainOnly = chainOnly;
  }

  finish(): Intact {
    const evidence = this.reader.end();
    return this.#pin("chain" in evidence ? this.#chain(evidence) : this.#document(evidence));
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
      notes: [...remarks.warnings, ...remarks.notes],
    };
  }

  #document(evidence: DocumentEvidence): Intact {
    const value = documentValue(evidence);
    if (this.#chainOnly) throw evidence.refusal;
    const rule = isObject(value) ? DOCUMENTS.get(value.schema) : undefined;
    if (!isObject(value) || rule === undefined) {
      throw new Refusal(
        "it is not a chain, a bundle or a receipt of a known kind",
        evidence.refusal.hint,
      );
    }
    this.#kind = rule.kind;
    const { notes, ...found } = rule.check(value);
    return { valid: true, kind: rule.kind, ...found, pinned: false, notes };
  }

  #pin(found: Intact): Intact {
    const { expect } = this.#options, isChain = "terminal" in found;
    if (expect === undefined) {
      found.notes.push(
        isChain
          ? "The end is unpinned: a chain cut short or resealed would verify too. Pin it with an expected hash."
          : "The hash is unpinned: a document rewritten whole would verify too. Pin it with an expected hash.",
      );
      return found;
    }
    if (!EXPECTED_HASH.test(expect)) {
      throw new Refusal("the expected hash must be 64 hex digits", "Give the whole hash.");
    }
    if (found.hash === expect.toLowerCase()) return { ...found, pinned: true };
    throw new Refusal(
      `the ${isChain ? "terminal" : "hash"} is ${found.hash}, not the expected ${expect}`,
      isChain ? "The chain was cut short, extended or rewritten." : "This is another document.",
    );
  }
}

export function verifySource(
  source: Source,
  options: VerifyOptions,
  chainOnly = false,
): Intact | Broken {
  const check = new Check(options, chainOnly);
  try {
    source.feed(check.reader);
    return check.finish();
  } catch (error) {
    return check.fail(error);
  }
}

async function verifyStream(
  stream: ByteStream,
  options: VerifyOptions,
  chainOnly: boolean,
): Promise<Intact | Broken> {
  const check = new Check(options, chainOnly);
  try {
    for await (const chunk of stream) check.reader.push(toBytes(chunk));
    return check.finish();
  } catch (error) {
    return check.fail(error);
  }
}

function dispatch(
  input: Input | ByteStream,
  options: VerifyOptions,
  chainOnly: boolean,
): Intact | Broken | Promise<Intact | Broken> {
  return !isInput(input) && Symbol.asyncIterator in Object(input)
    ? verifyStream(input, options, chainOnly)
    : verifySource(sourceOf(input as Input), options, chainOnly);
}

/**
 * Verifies a chain of any kind, as a JSON array, JSON Lines or a lone receipt.
 *
 * @example
 * ```ts
 * import { verifyChain } from "@receipts/crosscheck";
 *
 * const result = verifyChain(await Deno.readFile("examples/a.synthetic.json"));
 * if (!result.valid) throw new Error(result.reason);
 * console.log(result.kind, result.length, result.terminal);
 * ```
 */
export function verifyChain(chain: Input, options?: VerifyOptions): IntactChain | Broken;
/** Verifies a chain as it streams in, in constant memory. An error of the stream rejects. */
export function verifyChain(
  chain: ByteStream,
  options?: VerifyOptions,
): Promise<IntactChain | Broken>;
export function verifyChain(
  chain: Input | ByteStream,
  options: VerifyOptions = {},
): Intact | Broken | Promise<Intact | Broken> {
  return dispatch(chain, options, true);
}

/**
 * Verifies a chain, a bundle or a receipt, recomputing all that can be recomputed.
 *
 * @example
 * ```ts
 * import { verify } from "@receipts/crosscheck";
 *
 * const result = verify(await Deno.readFile("examples/lean-receipt.synthetic.json"));
 * if (!result.valid) throw new Error(result.reason);
 * console.log(result.kind, result.hash, result.notes);
 * ```
 */
export function verify(document: Input, options?: VerifyOptions): Intact | Broken;
/** Verifies a document as it streams in. An error of the stream rejects. */
export function verify(document: ByteStream, options?: VerifyOptions): Promise<Intact | Broken>;
export function verify(
  document: Input | ByteStream,
  options: VerifyOptions = {},
): Intact | Broken | Promise<Intact | Broken> {
  return dispatch(document, options, false);
}
