/** Turns payloads into linked receipts. */
import { toBytes } from "../json/encoding.ts";
import { PADDING, Transcoder } from "../json/transcoder.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import { canonicalText, fileText } from "../json/writer.ts";
import { MAX_RECEIPT_BYTES, MIB } from "../limits.ts";
import { Refusal, within } from "../refusal.ts";
import { type ChainRule, GENESIS, LINK, receiptHash, RULES } from "./kinds.ts";

/** Payloads that became receipts. */
export interface SealedReceipts {
  receipts: JsonObject[];
  terminal: string;
}

function sealOne(payload: unknown, previous: string, rule: ChainRule): [JsonObject, string] {
  if (!isObject(payload)) throw new Refusal("it must be a JSON object");
  for (const key of [LINK, rule.member]) {
    if (payload[key] !== undefined) {
      throw new Refusal(`it already has ${key}`, "Seal the measurement, not a receipt.");
    }
  }
  const linked = { ...payload, [LINK]: previous };
  const bytes = toBytes(canonicalText(linked) + "\0".repeat(PADDING));
  const transcoder = new Transcoder(), { out } = transcoder;
  transcoder.run(bytes, 0, bytes.length - PADDING, rule.ascii);
  const hash = receiptHash(rule, out, out.find(LINK), -1);
  const receipt = { ...linked, [rule.member]: hash };
  // Indenting adds at most a few hundred bytes to each byte, so small receipts need no measuring.
  if (bytes.length > MAX_RECEIPT_BYTES / 1024 && fileText([receipt]).length > MAX_RECEIPT_BYTES) {
    throw new Refusal(
      `its receipt would be larger than ${MAX_RECEIPT_BYTES / MIB} MiB`,
      "Keep bulk data in a file of its own, and seal its digest.",
    );
  }
  return [receipt, hash];
}

/** Seals `payloads` in order, after the receipt whose hash is `previous`. */
export function sealPayloads(
  payloads: readonly unknown[],
  previous: string = GENESIS,
  rule: ChainRule = RULES.envelope,
): SealedReceipts {
  if (payloads.length === 0) throw new Refusal("there is no payload to seal");
  const receipts: JsonObject[] = [];
  for (const payload of payloads) {
    const place = `cannot seal payload ${receipts.length}`;
    const [receipt, hash] = within(place, () => sealOne(payload, previous, rule));
    receipts.push(receipt);
    previous = hash;
  }
  return { receipts, terminal: previous };
}
