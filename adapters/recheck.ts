/** The re-check of envelopes against the native records inside them. */
import { isNewer, NEWER, NEWEST, olderEdition, underSomeEdition } from "../core/edition.ts";
import type { CanonicalBuffer } from "../core/json/canonical_buffer.ts";
import type { Remarks } from "../core/measure/remarks.ts";
import { within } from "../core/refusal.ts";
import { PRODUCERS } from "./table.ts";
import { openEnvelope, type SealedFile, TOOL_SCHEMA } from "./tools/sealed.ts";

/** Whether the receipt's member `key` is the string `text`. */
function states(receipt: CanonicalBuffer, key: string, text: string): boolean {
  const index = receipt.find(key);
  return index >= 0 && receipt.holds(index, key, text);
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
    const name = PYTHON_ADAPTERS.find((known) => states(receipt, "harness", known));
    if (name) {
      remarks.warnings.add(
        `An envelope names ${name} but holds no native record to check it against.`,
      );
    }
    return;
  }
  const place = `native record check failed at receipt ${index}`;
  if (states(receipt, "native_schema", TOOL_SCHEMA)) {
    return within(place, () => openEnvelope(receipt.object()));
  }
  const producer = PRODUCERS.find(({ schema }) => states(receipt, "native_schema", schema)) ??
    PRODUCERS.find(({ name }) => states(receipt, "harness", name));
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
