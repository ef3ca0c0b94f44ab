/** Whether a document is intact, whatever verdict it holds. */
import { type Input, isInput, toBytes } from "../core/json/encoding.ts";
import { checkOptions } from "../core/parameters.ts";
import type { Broken, Intact, IntactChain } from "../core/verdict/intact.ts";
import { Check } from "./check.ts";
import { type Source, sourceOf } from "./read/source.ts";

export { subjectOf } from "./check.ts";
export type { Broken, Intact };

/** Options for {@linkcode verify} and {@linkcode verifyChain}. */
export interface VerifyOptions {
  /** The hash that the document, or a chain's last receipt, must have. */
  expect?: string;
  /** A signature that the document must match. It needs `key`. */
  signature?: Input;
  /** The signer's public key, as PEM. Trust comes from this alone. */
  key?: Input;
  /** The key of plane receipts' MACs, as 64 hex digits. */
  macKey?: Input;
  /** A tool's file that must be, byte for byte, the one that the chain seals. */
  source?: Input;
}

/** A stream of bytes, such as a `ReadableStream` or an open file's `readable`. */
export type ByteStream = AsyncIterable<Uint8Array>;

export function verifySource(
  source: Source,
  options: VerifyOptions,
  chainOnly = false,
): Intact | Broken {
  const check = new Check(options, chainOnly);
  try {
    check.start();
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
    check.start();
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
  const caller = chainOnly ? "verifyChain" : "verify", text = "text or bytes";
  checkOptions(caller, options, {
    expect: "a string",
    signature: text,
    key: text,
    macKey: text,
    source: text,
  });
  if ((options.signature === undefined) !== (options.key === undefined)) {
    throw new TypeError(`Cannot call ${caller}(): signature and key go together`);
  }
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
