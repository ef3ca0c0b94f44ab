/** Reads the measured results out of the receipts of an envelope chain. */
import type { CanonicalBuffer } from "../json/canonical_buffer.ts";
import { type Json, type JsonNumber, type JsonObject, without } from "../json/value.ts";
import { brief } from "../json/writer.ts";
import { NameMap } from "../name_map.ts";
import { placed, Refusal } from "../refusal.ts";
import { asArray, asNumber, asObject, differences, mustBe } from "../shape.ts";
import { checkContext, identityOf } from "./context.ts";
import type { Lanes } from "./lanes.ts";

/** A result whose state is not MEASURED. */
export interface Unmeasured {
  lane: string;
  state: string;
  reason?: string;
}

/** The `state` of a result that gives none. */
export const NO_STATE = "of state absent";

/** The states that say that nothing was tried. Any other but MEASURED is a failure. */
const NOT_RUN = ["BLOCKED", "SKIPPED", "UNMAPPED"];

export class Measurements {
  readonly lanes: Lanes<JsonNumber> = new NameMap();
  /** The results that also state samples, units or directions, which only a policy reads. */
  readonly detailed: Map<string, JsonObject> = new NameMap();
  readonly unmeasured: Unmeasured[] = [];
  /** The `context.source` of each measured result, in chain order. Null where it has none. */
  readonly sources: (JsonObject | null)[] = [];
  /** The latest context, and the identity that all share. Absent if nothing was measured. */
  context: JsonObject | undefined;
  identity: string | undefined;
  /** The first broken rule. It is kept, not thrown, since a failing chain is reported first. */
  breach: Refusal | undefined;
  #contextBytes: DataView | undefined;

  add(receipt: CanonicalBuffer, index: number): void {
    if (this.breach !== undefined) return;
    try {
      this.#read(receipt, index);
    } catch (error) {
      this.breach = placed(`receipt ${index}`, error);
    }
  }

  /** The results that were tried and gave no value, then or later. */
  failed(): Unmeasured[] {
    return this.unmeasured.filter(({ lane, state }) =>
      !NOT_RUN.includes(state) && !this.lanes.has(lane)
    );
  }

  #read(receipt: CanonicalBuffer, index: number): void {
    const results = receipt.value("results");
    if (results === undefined) return;
    let source: JsonObject | null | undefined;
    asArray(results, "results").forEach((item, position) => {
      const path = `results[${position}]`, result = asObject(item, path);
      if (result.state === "MEASURED") {
        this.#addLane(result, path);
        this.sources.push(source ??= this.#source(receipt));
        return;
      }
      const text = (value: Json | undefined): string | undefined =>
        typeof value === "string" ? value : undefined;
      this.unmeasured.push({
        lane: text(result.lane) ?? `receipt ${index}, ${path}`,
        state: text(result.state) ?? `of state ${brief(result.state)}`,
        reason: text(result.reason),
      });
    });
  }

  #addLane(result: JsonObject, path: string): void {
    const { lane } = result;
    if (typeof lane !== "string" || lane === "") mustBe("a non-empty string", lane, `${path}.lane`);
    const metrics = asObject(result.metrics, `${path}.metrics`);
    const values = Object.values(metrics);
    if (values.length === 0) mustBe("a non-empty object", metrics, `${path}.metrics`);
    if (values.some((value) => typeof value !== "number")) {
      for (const [name, value] of Object.entries(metrics)) {
        asNumber(value, `${path}.metrics.${name}`);
      }
    }
    if ((result.samples ?? result.units ?? result.better) !== undefined) {
      this.detailed.set(lane, result);
    }
    const before = this.lanes.size;
    if (this.lanes.set(lane, metrics as Record<string, JsonNumber>).size === before) {
      throw new Refusal(
        `lane ${brief(lane)} is measured twice`,
        "Give each run its own lane or chain.",
      );
    }
  }

  /** Checks the receipt's context, unless it is byte for byte the one before. */
  #source(receipt: CanonicalBuffer): JsonObject | null {
    if (this.#contextBytes === undefined || !receipt.valueIs("context", this.#contextBytes)) {
      const context = checkContext(receipt.value("context")), identity = identityOf(context);
      if (this.context !== undefined && identity !== this.identity) {
        const [change] = differences(
          without(this.context, "source"),
          without(context, "source"),
          "context",
        );
        const { field, a, b } = change!;
        throw new Refusal(
          `${field} is ${brief(b)}, but was ${brief(a)} earlier in the chain`,
          "All results of one chain must share one context. Start a new chain.",
        );
      }
      [this.context, this.identity] = [context, identity];
      this.#contextBytes = new DataView(receipt.valueBytes("context")!.slice().buffer);
    }
    return this.context!.source as JsonObject | undefined ?? null;
  }
}
