/** Whether a document is intact, whatever verdict it holds. */
import { checkMac } from "../adapters/harnesses/szl/plane_mac.ts";
import { checkSource } from "../adapters/tools/sealed.ts";
import { type Input, isInput, toBytes } from "../core/json/encoding.ts";
import type { JsonObject } from "../core/json/value.ts";
import { checkOptions } from "../core/parameters.ts";
import { invalid } from "../core/refusal.ts";
import { readPublicKey } from "../core/signature/keys.ts";
import type { Broken, Intact, IntactChain } from "../core/verdict/intact.ts";
import type { Compared } from "./comparison.ts";
import { Extension } from "./extension.ts";
import type { Admit, Operation } from "./operation.ts";
import { pin, WHOLE_HASH } from "./pin.ts";
import { documentValue, EvidenceReader } from "./read/evidence.ts";
import { MAC_KEY, readMacKey, refuseStrayMacKey } from "./read/given.ts";
import { type ByteStream, type Source, sourceOf, streamSource } from "./read/source.ts";
import { finish, finishAsync, OnDemand, type Work } from "./work.ts";

/** Options for {@linkcode verify} and {@linkcode verifyChain}. */
export interface VerifyOptions {
  /** The hash that the document, or a chain's last receipt, must have. */
  expect?: string;
  /** An older terminal, or the text of an older signature with `key`. The chain must begin with that one. */
  extends?: string;
  /** A signature that the document must match. It needs `key`. */
  signature?: Input;
  /** The signer's public key, as PEM. Trust comes from this alone. */
  key?: Input;
  /** The key of plane receipts' MACs, as 64 hex digits. */
  macKey?: Input;
  /** A tool's file that must be, byte for byte, the one that the chain seals. */
  source?: Input;
}

export const DOCUMENTS = new OnDemand(() => import("./verify_document.ts"));

/** Kept apart from the results, so that those stay plain data. */
const comparisons = new WeakMap<Intact | Broken, Compared>();

/** The comparison that an intact receipt or bundle holds. */
export function comparisonIn(result: Intact | Broken): Compared | undefined {
  return comparisons.get(result);
}

function* verifySource(
  source: Source,
  options: VerifyOptions,
  { admit, chainOnly }: { admit?: Admit; chainOnly?: boolean },
): Work<Intact | Broken> {
  let macKey: Uint8Array | undefined, taken: string | undefined, found: Intact;
  let first: JsonObject | undefined, held: Compared | undefined;
  let extension: Extension | undefined;
  const reader: EvidenceReader = new EvidenceReader({
    visit(receipt, index, kind): void {
      extension?.see(receipt, index, kind);
      const schema = index === 0 && receipt.value("schema");
      if (typeof schema === "string" && /^(crosscheck|szl)\./.test(schema)) {
        first = receipt.object();
      }
      if (kind !== "plane" || (macKey === undefined && receipt.find("auth") < 0)) return;
      checkMac(receipt.object(), index, macKey, reader.remarks);
    },
  });
  try {
    // A bad key is refused before a long document is read.
    if (options.key !== undefined) readPublicKey(options.key);
    if (options.extends !== undefined) extension = new Extension(options.extends, options);
    macKey = readMacKey(options.macKey);
    const evidence = yield* reader.read(source);
    if (evidence.is === "chain") {
      const { kind, terminal, length } = evidence.chain;
      const notes = [...evidence.remarks.warnings, ...evidence.remarks.notes];
      if (first && evidence.lone) (yield* DOCUMENTS.load()).checkPosing(first, kind, admit);
      found = { valid: true, kind, hash: terminal, terminal, length, pinned: false, notes };
    } else if (chainOnly) {
      // A syntax error says more than that the document is no chain.
      documentValue(evidence);
      throw evidence.refusal;
    } else {
      const { classify, intactDocument } = yield* DOCUMENTS.load(), what = classify(evidence);
      if (what.is === "unknown") documentValue(evidence);
      if (what.is === "record") taken = "native";
      if (what.is === "document" && what.kind.is !== "setting") taken = what.kind.name;
      [found, held] = intactDocument(what, evidence.refusal.hint, admit);
    }
    refuseStrayMacKey(macKey, found.kind);
    if (options.source !== undefined) {
      checkSource(
        evidence.is === "chain" ? evidence.files.at(-1) : undefined,
        toBytes(options.source),
      );
      found.notes.push("The source file is, byte for byte, the one that was sealed.");
    }
    const signature = extension?.tookSignature ? undefined : options.signature;
    const pinned = pin(extension?.check(found) ?? found, { ...options, signature });
    if (held !== undefined) comparisons.set(pinned, held);
    return pinned;
  } catch (error) {
    const { valid, ...why } = invalid(error);
    return { valid, kind: taken ?? reader.kind ?? "unknown", ...why };
  }
}

export const VERIFY: Operation<VerifyOptions, Intact | Broken> = {
  name: "verify",
  summary: "Check that a document is intact, whatever verdict it holds",
  operands: { document: "a chain, a receipt, a bundle or a harness's own output" },
  required: 1,
  parameters: {
    expect: {
      kind: "text",
      value: "HASH",
      accepts: ["a whole hash of 64 hex digits", WHOLE_HASH],
      help: "the hash it must end in; without this, a chain cut short still verifies",
    },
    extends: {
      kind: "text",
      value: "HASH|FILE",
      help:
        "an older terminal, or an older signature with the key: the chain must still begin with that one",
    },
    signature: { kind: "document", needs: "key", help: "a signature that it must match" },
    key: {
      kind: "document",
      value: "PUBLIC.pem",
      needs: "signature",
      orElse: "extends",
      help: "the key that you trust to have made the signature",
    },
    macKey: MAC_KEY,
    source: { kind: "document", help: "a tool's file that must be the one that the chain seals" },
  },
  run: ([source], options, admit) => verifySource(source!, options, { admit }),
};

function dispatch(
  input: Input | ByteStream,
  options: VerifyOptions,
  chainOnly: boolean,
): Intact | Broken | Promise<Intact | Broken> {
  checkOptions(chainOnly ? "verifyChain" : "verify", options, VERIFY.parameters);
  return !isInput(input) && Symbol.asyncIterator in Object(input)
    ? finishAsync(verifySource(streamSource(input), options, { chainOnly }))
    : finish(verifySource(sourceOf(input as Input), options, { chainOnly }));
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
 * Verifies a chain, a bundle, a receipt or a harness's own output, recomputing all that can be recomputed.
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
