/** The verdict says what the evidence shows. The gate says whether that passes. */
import type { Json } from "../json/value.ts";
import { mustBe } from "../shape.ts";
import { count } from "../wording.ts";

/**
 * What fails a comparison: `any` difference; whatever may be `worse`; or only a `regression` that
 * is demonstrated, and what failed or is missing.
 */
export type Gate = "any" | "worse" | "regression";

export const GATES: readonly Gate[] = ["any", "worse", "regression"];

export function readGate(value: Json, path: string): Gate {
  return GATES.find((gate) => gate === value) ??
    mustBe('"any", "worse" or "regression"', value, path);
}

/** The reason to fail a comparison that left out more than half of the smaller side. */
export function tooLittle(noun: string, compared: number, of: number): string | undefined {
  if (2 * compared >= of) return undefined;
  return `only ${compared} of the smaller side's ${count(of, noun)} could be compared`;
}
