/** Whether a document is intact, whatever verdict it holds. */
import type { Producer } from "../adapters/harnesses/producer.ts";
import { checkMac } from "../adapters/harnesses/szl/plane_mac.ts";
import { checkSource } from "../adapters/tools/sealed.ts";
import { type ChainKind, LINK, RULES } from "../core/chain/kinds.ts";
import { type Input, isInput, toBytes } from "../core/json/encoding.ts";
import { type Json, type JsonObject, without } from "../core/json/value.ts";
import { digest } from "../core/json/writer.ts";
import { Remarks } from "../core/measure/remarks.ts";
import { checkOptions } from "../core/parameters.ts";
import { invalid, Refusal, within } from "../core/refusal.ts";
import { readPublicKey } from "../core/signature/keys.ts";
import type { Broken, Intact, IntactChain, IntactNative } from "../core/verdict/intact.ts";
import { type Format, FORMAT_NAMES, FORMATS } from "../report/formats.ts";
import { intactJson, intactReport, intactText } from "../report/intact.ts";
import { renderReport } from "../report/render.ts";
import type { Report } from "../report/sections.ts";
import { explanationOf } from "./comparison.ts";
import { documentKindOf, knownKind } from "./documents.ts";
import type { Admit, Answer, Operation } from "./operation.ts";
import { pin, WHOLE_HASH } from "./pin.ts";
import { type Classified, classify } from "./read/classify.ts";
import { documentValue, EvidenceReader } from "./read/evidence.ts";
import { MAC_KEY, readMacKey, refuseStrayMacKey } from "./read/given.ts";
import { type ByteStream, type Source, sourceOf, streamSource } from "./read/source.ts";
import { openDocument, type Opened, storedResult } from "./stored.ts";
import { finish, finishAsync, type Work } from "./work.ts";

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

/** What an intact receipt or bundle holds. It is kept apart, so that results stay plain data. */
const contents = new WeakMap<Intact, Opened>();

function listed({ warnings, notes }: Remarks): string[] {
  return [...warnings, ...notes];
}

function intactRecord(producer: Producer, record: Json): IntactNative {
  const remarks = new Remarks();
  const { hash, measurementsHashed, bound, uncovered } = producer.inspect(record, {}, remarks);
  if (bound.length > 0) remarks.notes.add(`Its own hashes cover: ${bound.join("; ")}.`);
  if (uncovered.length > 0) {
    remarks.notes.add(`No hash of its own covers: ${uncovered.join("; ")}.`);
  }
  return {
    valid: true,
    kind: "native",
    producer: producer.name,
    hash,
    digest: digest(record),
    measurementsHashed,
    pinned: false,
    notes: listed(remarks),
  };
}

function intactDocument(found: Classified, hint: string | undefined, admit?: Admit): Intact {
  if (found.is === "record") return intactRecord(found.producer, found.record);
  if (found.is === "document") {
    const opened = openDocument(found.kind, found.document, admit);
    const { kind, hash, result, warning } = opened;
    const notes = [...warning === undefined ? [] : [`Warning: ${warning}`], ...opened.notes];
    const { verdict, advisory } = result;
    const intact: Intact = {
      valid: true,
      kind,
      hash,
      verdict,
      ...advisory && { advisory },
      pinned: false,
      notes,
    };
    if (kind !== "review-pack") contents.set(intact, opened);
    return intact;
  }
  throw found.is === "tool"
    ? new Refusal(
      `it is a ${found.tool.name} file, which has no hash to verify`,
      "Seal it with adapt, or give it straight to crosscheck.",
    )
    : new Refusal(
      "it is not a chain, a bundle, a receipt or a harness's output of a known kind",
      hint,
    );
}

/** A receipt or bundle with a link added passes for a chain, so it is held to its own rules too. */
function checkPosing(receipt: JsonObject, chain: ChainKind, admit?: Admit): void {
  const kind = documentKindOf(receipt)!;
  if ("use" in kind) return;
  const document = chain === "plane"
    ? receipt
    : without(without(receipt, LINK), RULES[chain].member);
  within(`it is a ${kind.name} with a ${LINK}`, () => openDocument(kind, document, admit));
}

function* verifySource(
  source: Source,
  options: VerifyOptions,
  { admit, chainOnly }: { admit?: Admit; chainOnly?: boolean },
): Work<Intact | Broken> {
  let macKey: Uint8Array | undefined, taken: string | undefined, found: Intact;
  let first: JsonObject | undefined;
  const reader: EvidenceReader = new EvidenceReader({
    visit(receipt, index, kind): void {
      if (index === 0 && knownKind(receipt.value("schema"))) first = receipt.object();
      if (kind !== "plane" || (macKey === undefined && receipt.find("auth") < 0)) return;
      checkMac(receipt.object(), index, macKey, reader.remarks);
    },
  });
  try {
    // A bad key is refused before a long document is read.
    if (options.key !== undefined) readPublicKey(options.key);
    macKey = readMacKey(options.macKey);
    const evidence = yield* reader.read(source);
    if ("chain" in evidence) {
      const { kind, terminal, length } = evidence.chain, notes = listed(evidence.remarks);
      if (first && evidence.lone) checkPosing(first, kind, admit);
      found = { valid: true, kind, hash: terminal, terminal, length, pinned: false, notes };
    } else if (chainOnly) {
      // A syntax error says more than that the document is no chain.
      documentValue(evidence);
      throw evidence.refusal;
    } else {
      const what = classify(evidence);
      if (what.is === "unknown") documentValue(evidence);
      if (what.is === "record") taken = "native";
      if (what.is === "document" && "name" in what.kind) taken = what.kind.name;
      found = intactDocument(what, evidence.refusal.hint, admit);
    }
    refuseStrayMacKey(macKey, found.kind);
    if (options.source !== undefined) {
      checkSource("chain" in evidence ? evidence.files.at(-1) : undefined, toBytes(options.source));
      found.notes.push("The source file is, byte for byte, the one that was sealed.");
    }
    const pinned = pin(found, options), opened = contents.get(found);
    if (opened !== undefined) contents.set(pinned, opened);
    return pinned;
  } catch (error) {
    const { valid, ...why } = invalid(error);
    return { valid, kind: taken ?? reader.kind ?? "unknown", ...why };
  }
}

/** A reader of a receipt or a bundle gets its whole report. A test is only of whether it is intact. */
function reportOf(result: Intact | Broken, name: string, format: Format): Report {
  const intact = intactReport(result, name), opened = result.valid && contents.get(result);
  if (!opened || format === "junit") return { ...intact, files: [name] };
  const whole = explanationOf(storedResult(opened), { maxAgreeing: FORMATS[format].agreeing });
  return {
    ...whole,
    files: [name],
    command: intact.command,
    notes: [intact.cause, ...whole.notes],
  };
}

export const VERIFY: Operation<VerifyOptions, Intact | Broken> = {
  name: "verify",
  summary: "Check that a document is intact, whatever verdict it holds",
  operands: { document: "a chain, a receipt, a bundle or a harness's own output" },
  required: 1,
  bare: true,
  parameters: {
    expect: {
      kind: "text",
      value: "HASH",
      accepts: ["a whole hash of 64 hex digits", WHOLE_HASH],
      help: "the hash it must end in; without this, a chain cut short still verifies",
    },
    signature: { kind: "document", needs: "key", help: "a signature that it must match" },
    key: {
      kind: "document",
      value: "PUBLIC.pem",
      needs: "signature",
      help: "the key that you trust to have made the signature",
    },
    macKey: MAC_KEY,
    source: { kind: "document", help: "a tool's file that must be the one that the chain seals" },
  },
  formats: FORMAT_NAMES,
  schemas: ["verification"],
  run: ([source], options, admit) => verifySource(source!, options, { admit }),
  answer(result, format, [name]): Answer {
    const passed = result.valid;
    if (format === "json") return { passed, body: intactJson(result) };
    if (format === "text") return { passed, body: intactText(result, name!, false) };
    return { passed, body: renderReport(reportOf(result, name!, format), format) };
  },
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
