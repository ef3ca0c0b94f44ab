/** Checks the corpus, queries and qrels that a caller gives against a record's hashes of them. */
import { dig, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import { brief, digest } from "../../../core/json/writer.ts";
import type { Remarks } from "../../../core/measure/remarks.ts";
import { Refusal } from "../../../core/refusal.ts";
import { mustEqual } from "../../../core/shape.ts";
import type { Given } from "../producer.ts";
import { checkNamedInput, INPUT_HASHES, INPUTS } from "../retrieval.ts";

type Input = typeof INPUTS[number];

/** Recomputes one hash. It refuses a mismatch, and returns false if it cannot tell. */
type Check = (input: Input, value: JsonObject) => boolean;

/** Checks each of the `hashed` inputs that was given, and returns those that matched. */
function checkEach(hashed: Input[], given: Given, remarks: Remarks, check: Check): string[] {
  const matched: string[] = [], absent: string[] = [];
  for (const input of hashed) {
    const value = dig(given.inputs, input);
    if (!isObject(value)) absent.push(input);
    else if (check(input, value)) {
      checkNamedInput(given.context, input, value);
      matched.push(input);
    }
  }
  if (matched.length > 0) {
    remarks.notes.add(`Recomputed from the given inputs: the hashes of ${matched.join(", ")}.`);
  }
  if (absent.length === 0) return matched;
  const names = absent.join(", ");
  if (absent.length < hashed.length) {
    remarks.warnings.add(`Not in the given inputs, so not recomputed: the hash of ${names}.`);
  } else {
    remarks.notes.add(
      "The inputs are not in the record, so their hashes were not recomputed from it.",
    );
  }
  return matched;
}

/** Checks the hashes in a plane receipt's `metrics`, and names the inputs that matched. */
export function checkRunHashes(metrics: JsonObject, given: Given, remarks: Remarks): string[] {
  const hashed = INPUTS.filter((input) => metrics[INPUT_HASHES[input]] !== undefined);
  return checkEach(hashed, given, remarks, (input, value) => {
    const member = INPUT_HASHES[input];
    const hash = digest(value, "spaced-ascii");
    mustEqual(metrics[member], `metrics.${member}`, hash, `hashing inputs.${input}`);
    return true;
  });
}

/** JavaScript lists integer-like keys first and in numeric order, whatever the file's order. */
function orderIsLost(value: JsonObject): boolean {
  const keys = Object.keys(value);
  return keys.length > 1 && keys.some((key) => /^(0|[1-9]\d*)$/.test(key));
}

/** Checks szl-retrieval-bench's fingerprints, and names the inputs that matched. */
export function checkFingerprints(result: JsonObject, given: Given, remarks: Remarks): string[] {
  const stated = (input: Input) => dig(result, "input_fingerprints", `${input}_sha256`);
  const hashed = INPUTS.filter((input) => stated(input) !== undefined);
  return checkEach(hashed, given, remarks, (input, value) => {
    const ordered = input !== "qrels";
    const hash = digest(ordered ? Object.entries(value) as Json : value, "compact-utf8");
    if (stated(input) === hash) return true;
    if (ordered && orderIsLost(value)) {
      remarks.warnings.add(
        `The fingerprint of the ${input} was not recomputed: it depends on the order of the ids, which is lost for ids that are integers.`,
      );
      return false;
    }
    const claim = `input_fingerprints.${input}_sha256 is ${brief(stated(input))}`;
    throw new Refusal(
      `${claim}, but hashing inputs.${input} gives ${brief(hash)}`,
      ordered ? "The ids must be in the order in which the harness read them." : undefined,
    );
  });
}
