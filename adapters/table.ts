/** Every producer that can be adapted, and the re-check of the envelopes that they made. */
import type { CanonicalBuffer } from "../core/json/canonical_buffer.ts";
import { Refusal, within } from "../core/refusal.ts";
import { fastapiRetrieval } from "./fastapi_retrieval.ts";
import type { Producer } from "./producer.ts";
import { stdlibRetrieval } from "./stdlib_retrieval.ts";
import type { Remarks } from "../core/explanation.ts";
export const PRODUCERS: readonly Producer[] = [stdlibRetrieval, fastapiRetrieval];

export function producerNamed(name: string): Producer {
  const producer = PRODUCERS.find((candidate) => candidate.name === name);
  if (producer !== undefined) return producer;
  const hint = `Use one of: ${PRODUCERS.map((known) => known.name).join(", ")}.`;
  throw new Refusal(`no adapter is named ${JSON.stringify(name)}`, hint);
}

/** The producer whose `field` is what the receipt holds under `key`. */
function claimed(
  receipt: CanonicalBuffer,
  key: string,
  field: "name" | "schema",
): Producer | undefined {
  const index = receipt.find(key);
  return index < 0
    ? undefined
    : PRODUCERS.find((producer) => receipt.holds(index, key, producer[field]));
}

/** Checks an envelope against the native record inside it, and remarks on what it could not. */
export function recheckEnvelope(receipt: CanonicalBuffer, index: number, remarks: Remarks): void {
  const producer = claimed(receipt, "native_schema", "schema") ??
    claimed(receipt, "harness", "name");
  if (producer === undefined) {
    if (receipt.find("native_schema") >= 0) {
      remarks.warnings.add(
        "An envelope comes from an unknown adapter, so its native record was not checked.",
      );
    }
    return;
  }
  const envelope = receipt.object();
  if (Object.keys(envelope).some((key) => key.startsWith("native_"))) {
    within(
      `native record check failed at receipt ${index}`,
      () => producer.recheck(envelope, remarks, receipt),
    );
  } else {
    remarks.warnings.add(
      `An envelope names ${producer.name} but holds no native record to check it against.`,
    );
  }
}
