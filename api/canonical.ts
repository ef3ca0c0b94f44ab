/** Canonical JSON for callers. */
import { type Input, isInput, parse } from "../core/json/encoding.ts";
import { type CanonicalForm, canonicalText } from "../core/json/writer.ts";
import { attempt, type Invalid } from "../core/refusal.ts";
import { sha256 } from "../core/sha256.ts";

/** A document in canonical form. */
export interface Canonical {
  /** Always true. */
  valid: true;
  /** The canonical text. */
  text: string;
  /** Its SHA-256, as lowercase hex. */
  hash: string;
}

/**
 * What Python's `json.dumps(sort_keys=True)` prints for JSON text, bytes or a plain object, and
 * the hash of that.
 *
 * @example
 * ```ts
 * import { canonical } from "@receipts/crosscheck";
 *
 * const result = canonical('{"w": 1.0, "v": 0.00001}');
 * if (!result.valid || result.text !== '{"v":1e-05,"w":1.0}') throw new Error("not canonical");
 * ```
 */
export function canonical(
  json: Input | object,
  form: CanonicalForm = "compact-ascii",
): Canonical | Invalid {
  return attempt((): Canonical => {
    const text = canonicalText(isInput(json) ? parse(json) : json, form);
    return { valid: true, text, hash: sha256(text) };
  });
}
