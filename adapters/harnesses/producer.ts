/** The interface of a harness's adapter, which turns a native record into an envelope. */
import type { Edition } from "../../core/edition.ts";
import type { CanonicalBuffer } from "../../core/json/canonical_buffer.ts";
import type { Json, JsonObject } from "../../core/json/value.ts";
import type { Remarks } from "../../core/measure/remarks.ts";

/** What the caller supplies beside the record. */
export interface Given {
  context?: Json;
  inputs?: Json;
  metrics?: readonly string[];
  /** The key of plane receipts' v3 MACs. */
  macKey?: Uint8Array;
}

/** What a native record's own hashes show, once all of them have been checked. */
export interface Inspection {
  /** The record's own hash, as its producer states it. */
  hash: string;
  /** Whether a native hash covers the numbers that would be compared. */
  measurementsHashed: boolean;
  /** What the native hashes cover, in a few words each. */
  bound: string[];
  /** What the record holds, or should, that no native hash covers. */
  uncovered: string[];
}

export interface Producer {
  /** The envelope's `harness`, and the value of `--as`. */
  name: string;
  /** The envelope's `native_schema`. */
  schema: string;
  /** What the caller must give to `adapt`. */
  needs: ("context" | "inputs")[];
  /** A stdlib or plane chain comes as the array of its receipts, already verified. */
  detect(record: Json): boolean;
  /** Checks every hash that the format has. */
  inspect(record: Json, given: Given, remarks: Remarks): Inspection;
  /** The envelope's payload. `remarks` takes only what the envelope cannot hold. */
  adapt(record: Json, given: Given, remarks: Remarks): JsonObject;
  /** Refuses an envelope that its native record contradicts. */
  recheck(envelope: JsonObject, remarks: Remarks, receipt: CanonicalBuffer, edition: Edition): void;
}

/** Records what a native record says of its own inputs, if `value` is a string. */
export function noteFact(name: string, value: Json | undefined, remarks: Remarks): void {
  if (typeof value === "string") remarks.facts.set(name, value);
}
