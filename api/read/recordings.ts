/** The chains that our own observers record, by the `schema` of their first receipt. */
import type { Json, JsonObject } from "../../core/json/value.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import type { Recorded } from "../../core/measure/side.ts";

/** Takes the receipts of one recording in turn, and refuses any that break its format. */
export interface Recorder {
  add(receipt: JsonObject, index: number): void;
  /** What it holds. One that is cut short is refused. */
  finish(remarks: Remarks): Recorded;
}

const RECORDERS: Record<string, () => Recorder> = {};

export function recorderFor(schema: Json | undefined): Recorder | undefined {
  return typeof schema === "string" && Object.hasOwn(RECORDERS, schema)
    ? RECORDERS[schema]!()
    : undefined;
}
