/** Picks the receipt that some sides get, and says what that will take. */
import { explainDual } from "../core/dual/explain.ts";
import { dualReceipt } from "../core/dual/receipt.ts";
import type { Edition } from "../core/edition.ts";
import { spellNumber } from "../core/json/number.ts";
import type { JsonNumber } from "../core/json/value.ts";
import { type ChainSide, LABELS, type Side } from "../core/measure/side.ts";
import { explainPolicyReceipt } from "../core/policy/explain.ts";
import type { Policy } from "../core/policy/policy.ts";
import { assess } from "../core/policy/receipt.ts";
import { readTolerance } from "../core/verdict/tolerance.ts";
import { type Compared, compared, type Explainer, type Recompute } from "./comparison.ts";
import type { Load } from "./operation.ts";

/** What the caller asked for. */
export interface Terms {
  policy: Policy;
  tolerance: JsonNumber | undefined;
  /** Whether more than a tolerance was given. */
  underPolicy: boolean;
  edition: Edition;
  /** The other flags of the command that recomputes it. */
  flags: string;
}

/** Two chains with nothing but a tolerance get the Python package's receipt. */
function isDual(sides: Side[], { underPolicy }: Terms, total: number): sides is ChainSide[] {
  return total === 2 && !underPolicy && sides.every((side) => "measurements" in side);
}

/** At least one row for each lane, and one for each metric that may be compared. */
function rowsOf(side: Side, { include, require }: Policy): number {
  let rows = 0;
  if ("measurements" in side) {
    for (const metrics of side.measurements.lanes.values()) rows += Object.keys(metrics).length;
    return rows + side.measurements.unmeasured.length;
  }
  const all = include.length + require.length > 0;
  for (const metrics of side.run.lanes.values()) {
    rows += Object.values(metrics).filter(({ headline }) => all || headline).length || 1;
  }
  return rows + side.run.failed.size;
}

/** The load of `total` sides, of which these are read. A pair has its larger side's rows. */
export function loadOf(sides: Side[], terms: Terms, total: number): Load {
  const { policy } = terms, sizes = sides.map((side) => rowsOf(side, policy)).sort((a, b) => b - a);
  return {
    rows: sizes.reduce((rows, size, index) => rows + size * (total - 1 - index), 0),
    patterns: Object.values(policy).filter(Array.isArray).flat().length,
    dual: isDual(sides, terms, total),
  };
}

export function judge(sides: Side[], terms: Terms): Compared {
  const standIns = sides.map((_, index) => `${LABELS[index]!.toLowerCase()}.json`);
  const command = (tolerance: JsonNumber | undefined): Recompute => (paths) =>
    `crosscheck ${paths(...standIns)}${
      tolerance === undefined ? "" : ` --tol ${spellNumber(tolerance)}`
    }${terms.flags}`;
  if (isDual(sides, terms, sides.length)) {
    const [a, b] = sides as [ChainSide, ChainSide], tolerance = readTolerance(terms.tolerance);
    const receipt = dualReceipt(a, b, tolerance);
    const explainer: Explainer = (limit) => explainDual(receipt, a, b, limit);
    return compared(receipt, receipt.dual_receipt, explainer, command(tolerance));
  }
  const { receipt, selected } = assess(sides, terms.policy, terms.edition);
  const explainer: Explainer = (limit) => explainPolicyReceipt(receipt, limit, sides, selected);
  return compared(receipt, receipt.hash, explainer, command(terms.tolerance));
}
