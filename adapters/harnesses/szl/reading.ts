/** What one native record says, gathered while its hashes are checked. */
import { verifyEmbedded } from "../../../core/chain/verifier.ts";
import { emptyObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import { brief } from "../../../core/json/writer.ts";
import type { Remarks } from "../../../core/measure/remarks.ts";
import { Refusal, within } from "../../../core/refusal.ts";
import { asNumber, asObject, mustBe } from "../../../core/shape.ts";
import type { Inspection } from "../producer.ts";

/** The state of a lane that was measured, but has no metric to compare. */
export const UNMAPPED = "UNMAPPED";

/** `unlike` says why the metric has no counterpart in another harness. */
export type NativeMetric = [name: string, value: Json | undefined, unlike?: string];

/** The results of a record, one for each lane. Their names and order are part of the format. */
export class Results {
  readonly list: JsonObject[] = [];
  readonly #lanes = new Set<string>();
  readonly #remarks: Remarks;

  constructor(remarks: Remarks) {
    this.#remarks = remarks;
  }

  measured(lane: string, values: Iterable<NativeMetric>): void {
    const metrics = emptyObject();
    for (const [name, value, unlike] of values) {
      if (value === undefined) continue;
      const subject = `${lane} / ${name}`;
      if (value !== null) metrics[name] = asNumber(value, subject);
      const reason = value === null ? "the harness reported no value" : unlike;
      if (reason !== undefined) this.#remarks.unmapped.push({ subject, reason });
    }
    if (Object.keys(metrics).length > 0) this.#add(lane, { state: "MEASURED", lane, metrics });
    else this.unmeasured(lane, UNMAPPED, "it has no metric that can be compared");
  }

  unmeasured(lane: string, state: string, reason: Json | undefined): void {
    const stated = typeof reason === "string" && reason !== "";
    this.#add(lane, stated ? { state, lane, reason } : { state, lane });
  }

  #add(lane: string, result: JsonObject): void {
    if (this.#lanes.has(lane)) throw new Refusal(`lane ${brief(lane)} appears twice`);
    this.#lanes.add(lane);
    this.list.push(result);
  }
}

export interface HarnessReading extends Inspection {
  results: Results;
  /** What the record states that decides comparability. It goes into `context.parameters`. */
  settings?: JsonObject;
  /** Whether a hash was recomputed from the inputs that the caller gave. */
  usedInputs?: boolean;
  /** Whether it holds retrieval scores, which mean nothing without their data set. */
  retrieval?: boolean;
  /** Refuses a context that the record contradicts, where the context must stay as it is. */
  checkContext?(context: JsonObject): void;
}

/** A member that must be one of a few words. */
export function oneOf(value: Json | undefined, path: string, words: readonly string[]): string {
  if (typeof value === "string" && words.includes(value)) return value;
  return mustBe(`one of ${words.join(", ")}`, value, path);
}

export const STATES: readonly string[] = ["MEASURED", "BLOCKED", "INVALID", "FAILED"];

/** `chain_valid` is not hashed, so a value other than true only gives a warning. */
export function noteChainValid(output: JsonObject, remarks: Remarks): void {
  if (output.chain_valid === undefined || output.chain_valid === true) return;
  remarks.warnings.add(
    `The unhashed chain_valid is ${brief(output.chain_valid)}, although the receipt's hash holds.`,
  );
}

/** Verifies the lone `self_hash` receipt that a harness prints. */
export function openReceipt(
  value: Json | undefined,
  path: string,
): { hash: string; run: JsonObject } {
  const receipt = asObject(value, path);
  const { terminal } = within(path, () => verifyEmbedded([receipt], "stdlib"));
  return { hash: terminal, run: asObject(receipt.run, `${path}.run`) };
}
