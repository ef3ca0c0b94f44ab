/**
 * The MAC of a v3 plane receipt: HMAC-SHA-256 of `SZL-BENCH-RECEIPT-V3`, a zero byte, and the
 * compact ASCII text of the receipt without `hash` and `auth.mac`.
 */
import { createHmac, timingSafeEqual } from "node:crypto";
import { toBytes } from "../../../core/json/encoding.ts";
import { type JsonObject, without } from "../../../core/json/value.ts";
import { canonicalText } from "../../../core/json/writer.ts";
import type { Remarks } from "../../../core/measure/remarks.ts";
import { Refusal, within } from "../../../core/refusal.ts";
import { asHex, asObject, mustEqual } from "../../../core/shape.ts";

const MATCHED = "The v3 MAC of every MEASURED receipt matches the given key.";
const NONE = "No MAC was checked: a key was given, but no receipt has a MAC.";

function mustMatch(receipt: JsonObject, key: Uint8Array): void {
  const auth = asObject(receipt.auth, "auth");
  mustEqual(auth.alg, "auth.alg", "hmac-sha256");
  const stated = asHex(auth.mac, "auth.mac");
  const text = canonicalText({ ...without(receipt, "hash"), auth: without(auth, "mac") });
  const mac = createHmac("sha256", key).update(`SZL-BENCH-RECEIPT-V3\0${text}`).digest("hex");
  // The message must not give the right MAC away.
  if (!timingSafeEqual(toBytes(mac), toBytes(stated))) {
    throw new Refusal(
      "auth.mac does not match under the given key",
      "Either this is another key, or the receipt was rewritten.",
    );
  }
}

/** Checks a plane receipt's MAC. Given a key, every MEASURED receipt must have one. */
export function checkMac(
  receipt: JsonObject,
  index: number,
  key: Uint8Array | undefined,
  remarks: Remarks,
): void {
  if (receipt.auth === undefined) {
    if (key === undefined) return;
    if (receipt.status !== "MEASURED") {
      // Receipts come one at a time, so the first MAC that matches removes this warning.
      if (!remarks.notes.has(MATCHED)) remarks.warnings.add(NONE);
      return;
    }
    throw new Refusal(
      `receipt ${index} is MEASURED but has no MAC to check the key against`,
      "Only v3 receipts have a MAC. Leave the key out for older ones.",
    );
  }
  if (key === undefined) {
    remarks.notes.add("The v3 MAC is unchecked, because no key was given.");
    return;
  }
  within(`MAC check failed at receipt ${index}`, () => mustMatch(receipt, key));
  remarks.warnings.delete(NONE);
  remarks.notes.add(MATCHED);
}
