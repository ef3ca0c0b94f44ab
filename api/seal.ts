/** Starts or extends a chain. */
import { appendReceipts } from "../core/chain/append.ts";
import { RULES } from "../core/chain/kinds.ts";
import { sealPayloads } from "../core/chain/seal.ts";
import { type Input, isInput, toUtf8 } from "../core/json/encoding.ts";
import { Reader } from "../core/json/reader.ts";
import type { Json } from "../core/json/value.ts";
import { fileText } from "../core/json/writer.ts";
import { Measurements, NO_STATE } from "../core/measure/measurements.ts";
import { checkOptions } from "../core/parameters.ts";
import { attempt, type Invalid, within } from "../core/refusal.ts";
import { readChain } from "./read/evidence.ts";

/** A chain that was just sealed. */
export interface SealedChain {
  /** Always true. */
  valid: true;
  /** The whole chain as JSON. Store it as it is. */
  text: string;
  /** The hash of its last receipt. */
  terminal: string;
  /** How many receipts it has. */
  length: number;
  /** What will keep it from being compared, or should make a reader wary, although it is intact. */
  warnings: string[];
}

/** A sealed chain, or why there is none. */
export type Sealed = SealedChain | Invalid;

/** Options for {@linkcode seal}. */
export interface SealOptions {
  /** A chain to extend. It is verified first, and keeps its kind and layout. */
  append?: Input;
}

/** One payload, an array of them, or one on each line. */
function readPayloads(payload: Input | object): unknown[] {
  if (!isInput(payload)) return Array.isArray(payload) ? payload : [payload];
  const reader = new Reader(toUtf8(payload)), values: Json[] = [];
  do values.push(reader.value()); while (reader.peek() >= 0);
  return values.length === 1 && Array.isArray(values[0]) ? values[0] : values;
}

/** Reads back what is about to be stored, so that a chain that would not verify never is. */
function readBack(text: string): SealedChain {
  const measurements = new Measurements();
  const evidence = readChain(text, {
    visit: (receipt, index, kind) => kind === "envelope" && measurements.add(receipt, index),
  });
  const { terminal, length } = evidence.chain, { breach, unmeasured } = measurements;
  const warnings = [...evidence.remarks.warnings];
  if (breach) warnings.push(`crosscheck will refuse this chain: ${breach.message}.`);
  const lane = unmeasured.find(({ state }) => state === NO_STATE)?.lane;
  if (lane !== undefined) {
    warnings.push(`${lane} has no state, so it will count as failed. Give "state": "MEASURED".`);
  }
  return { valid: true, text, terminal, length, warnings };
}

export function sealNew(payloads: readonly unknown[]): SealedChain {
  return readBack(fileText(sealPayloads(payloads).receipts));
}

function extend(existing: Input, payloads: unknown[]): SealedChain {
  const { chain, bytes } = within("the chain to extend", () => {
    const bytes = toUtf8(existing);
    return { chain: readChain(bytes).chain, bytes };
  });
  const { receipts } = sealPayloads(payloads, chain.terminal, RULES[chain.kind]);
  return readBack(appendReceipts(new TextDecoder().decode(bytes), chain.length, receipts));
}

/**
 * Seals one payload or several into an envelope chain, or onto the end of an existing chain.
 *
 * A payload is JSON text or bytes, or a plain object. In an object a whole number is an integer, so
 * use text where `1.0` must stay a float.
 *
 * @example
 * ```ts
 * import { seal } from "@receipts/crosscheck";
 *
 * const first = seal({ note: "warm-up" });
 * if (!first.valid) throw new Error(first.reason);
 * const second = seal('{"score": 1.0}', { append: first.text });
 * if (!second.valid || second.length !== 2) throw new Error("not extended");
 * ```
 */
export function seal(payload: Input | object, options: SealOptions = {}): Sealed {
  checkOptions("seal", options, { append: { kind: "document", help: "a chain to extend" } });
  return attempt(() => {
    const payloads = within("the payload", () => readPayloads(payload));
    return options.append === undefined ? sealNew(payloads) : extend(options.append, payloads);
  });
}
