/** The re-check of envelopes against the native records inside them. */
import type { CanonicalBuffer } from "../core/json/canonical_buffer.ts";
import type { Remarks } from "../core/measure/remarks.ts";
import { within } from "../core/refusal.ts";
import type { Rechecker } from "./harnesses/producer.ts";

/** The producer whose `field` is what the receipt holds under `key`. */
function claimed(
  producers: readonly Rechecker[],
  receipt: CanonicalBuffer,
  key: string,
  field: "name" | "schema",
): Rechecker | undefined {
  const index = receipt.find(key);
  return index < 0
    ? undefined
    : producers.find((producer) => receipt.holds(index, key, producer[field]));
}

/** The members in which an envelope keeps or describes a native record. */
const NATIVE_MEMBERS = [
  "native_schema",
  "native_chain",
  "native_run",
  "native_record",
  "native_text",
];

/** The adapters of the Python package, whose names on a bare envelope are worth a warning. */
const PYTHON_ADAPTERS = ["stdlib-retrieval", "fastapi-retrieval"];

/** Checks an envelope against the native record inside it, and remarks on what it could not. */
export function recheckEnvelope(
  producers: readonly Rechecker[],
  receipt: CanonicalBuffer,
  index: number,
  remarks: Remarks,
): void {
  if (!NATIVE_MEMBERS.some((key) => receipt.find(key) >= 0)) {
    const harness = receipt.find("harness");
    const name = harness < 0
      ? undefined
      : PYTHON_ADAPTERS.find((known) => receipt.holds(harness, "harness", known));
    if (name) {
      remarks.warnings.add(
        `An envelope names ${name} but holds no native record to check it against.`,
      );
    }
    return;
  }
  const producer = claimed(producers, receipt, "native_schema", "schema") ??
    claimed(producers, receipt, "harness", "name");
  if (producer === undefined) {
    remarks.warnings.add(
      "An envelope comes from an unknown adapter, so its native record was not checked.",
    );
  } else {
    within(
      `native record check failed at receipt ${index}`,
      () => producer.recheck(receipt.object(), remarks, receipt),
    );
  }
}
