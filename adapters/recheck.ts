/** The re-check of envelopes against the native records inside them. */
import { isNewer, NEWER, NEWEST, olderEdition, underSomeEdition } from "../core/edition.ts";
import type { CanonicalBuffer } from "../core/json/canonical_buffer.ts";
import type { Remarks } from "../core/measure/remarks.ts";
import { within } from "../core/refusal.ts";
import type { Producer } from "./harnesses/producer.ts";
import { PRODUCERS } from "./table.ts";
import { holdsFile, openEnvelope, type SealedFile } from "./tools/sealed.ts";

/** The producer whose `field` is what the receipt holds under `key`. */
function claimed(
  receipt: CanonicalBuffer,
  key: string,
  field: "name" | "schema",
): Producer | undefined {
  const index = receipt.find(key);
  if (index < 0) return undefined;
  return PRODUCERS.find((producer) => receipt.holds(index, key, producer[field]));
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

/**
 * Checks an envelope against the native record inside it, and remarks on what it could not. If it
 * seals a tool's file, that is given back.
 */
export function recheckEnvelope(
  receipt: CanonicalBuffer,
  index: number,
  remarks: Remarks,
): SealedFile | undefined {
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
  const place = `native record check failed at receipt ${index}`;
  if (holdsFile(receipt)) return within(place, () => openEnvelope(receipt.object()));
  const producer = claimed(receipt, "native_schema", "schema") ??
    claimed(receipt, "harness", "name");
  if (producer === undefined) {
    const origin = isNewer(receipt.value("native_schema"))
      ? `was ${NEWER}`
      : "comes from an unknown adapter";
    remarks.warnings.add(`An envelope ${origin}, so its native record was not checked.`);
    return;
  }
  within(place, () =>
    underSomeEdition((edition) => {
      producer.recheck(receipt.object(), remarks, receipt, edition);
      if (edition === NEWEST) return;
      remarks.warnings.add(olderEdition(edition, "its native record gives other results"));
    }));
}
