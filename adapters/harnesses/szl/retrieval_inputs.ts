/** Holds the corpus, queries and qrels that a caller gives to a retrieval record's hashes of them. */
import { dig, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import { brief, digest } from "../../../core/json/writer.ts";
import type { Remarks } from "../../../core/measure/remarks.ts";
import { Refusal } from "../../../core/refusal.ts";
import { mustEqual } from "../../../core/shape.ts";
import type { Given } from "../producer.ts";
import { checkNamedInput, INPUT_HASHES } from "../retrieval.ts";

/** Recomputes one hash. It refuses a mismatch, and gives false if it cannot tell. */
type Check = (value: JsonObject) => boolean;

/** Runs the check of each input that was given, and gives the names of those that matched. */
function checkEach(checks: Map<string, Check>, given: Given, remarks: Remarks): string[] {
  const matched: string[] = [], absent: string[] = [];
  for (const [input, check] of checks) {
    const value = dig(given.inputs, input);
    if (!isObject(value)) absent.push(input);
    else if (check(value)) {
      checkNamedInput(given.context, input, value);
      matched.push(input);
    }
  }
  if (matched.length > 0) {
    remarks.notes.add(`Recomputed from the given inputs: the hashes of ${matched.join(", ")}.`);
  }
  if (absent.length === 0) return matched;
  if (absent.length === checks.size) {
    remarks.notes.add(
      "The inputs are not in the record, so their hashes were not recomputed from it.",
    );
  } else {remarks.warnings.add(
      `Not in the given inputs, so not recomputed: the hash of ${absent.join(", ")}.`,
    );}
  return matched;
}

/** Checks the hashes in a plane receipt's `metrics`, and names the inputs that matched. */
export function checkRunHashes(metrics: JsonObject, given: Given, remarks: Remarks): string[] {
  const checks = new Map<string, Check>();
  for (const [input, member] of Object.entries(INPUT_HASHES)) {
    if (metrics[member] === undefined) continue;
    checks.set(input, (value) => {
      const hash = digest(value, "spaced-ascii");
      mustEqual(metrics[member], `metrics.${member}`, hash, `hashing inputs.${input}`);
      return true;
    });
  }
  return checkEach(checks, given, remarks);
}

/** JavaScript lists integer-like keys first and in numeric order, whatever the file's order. */
function orderIsLost(value: JsonObject): boolean {
  const keys = Object.keys(value);
  return keys.length > 1 && keys.some((key) => /^(0|[1-9]\d*)$/.test(key));
}

/** Checks szl-retrieval-bench's fingerprints, and names the inputs that matched. */
export function checkFingerprints(
  fingerprints: Json | undefined,
  given: Given,
  remarks: Remarks,
): string[] {
  const checks = new Map<string, Check>();
  for (const input of Object.keys(INPUT_HASHES)) {
    const stated = dig(fingerprints, `${input}_sha256`), ordered = input !== "qrels";
    if (stated === undefined) continue;
    checks.set(input, (value) => {
      const hash = digest(ordered ? Object.entries(value) as Json : value, "compact-utf8");
      if (stated === hash) return true;
      if (ordered && orderIsLost(value)) {
        remarks.warnings.add(
          `The fingerprint of the ${input} was not recomputed: it depends on the order of the ids, which is lost for ids that are integers.`,
        );
        return false;
      }
      throw new Refusal(
        `input_fingerprints.${input}_sha256 is ${
          brief(stated)
        }, but hashing inputs.${input} gives ${brief(hash)}`,
        ordered ? "The ids must be in the order in which the harness read them." : undefined,
      );
    });
  }
  return checkEach(checks, given, remarks);
}
