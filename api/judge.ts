/** Chooses the kind of receipt for some sides, makes it, and estimates beforehand how much work that is. */
import { explainDual } from "../core/dual/explain.ts";
import { dualShortfall } from "../core/dual/gate.ts";
import { dualReceipt } from "../core/dual/receipt.ts";
import type { Edition } from "../core/edition.ts";
import { spellNumber } from "../core/json/number.ts";
import type { JsonNumber } from "../core/json/value.ts";
import { type AnySide, type ChainSide, LABELS, type Side } from "../core/measure/side.ts";
import { explainPolicyReceipt } from "../core/policy/explain.ts";
import type { Policy } from "../core/policy/policy.ts";
import { assess } from "../core/policy/receipt.ts";
import { Refusal } from "../core/refusal.ts";
import { explainReplay } from "../core/replay/explain.ts";
import { judgeRecordings } from "../core/replay/receipt.ts";
import { readTolerance } from "../core/verdict/tolerance.ts";
import { type Compared, compared, type Explainer, type Recompute } from "./comparison.ts";
import type { Load } from "./operation.ts";

/** What the caller asked for. */
export interface Terms {
  policy: Policy;
  tolerance: JsonNumber | undefined;
  /** Whether more than a tolerance was given. */
  underPolicy: boolean;
  /** Whether more than a tolerance and a gate was given. */
  beyondGate: boolean;
  edition: Edition;
  /** The other flags of the command that recomputes it. */
  flags: string;
}

/** Two chains with nothing but a tolerance get the Python package's receipt. */
function isDual(sides: AnySide[], { underPolicy }: Terms, total: number): sides is ChainSide[] {
  return total === 2 && !underPolicy && sides.every((side) => side.kind === "chain");
}

/** At least one row for each lane, and one for each metric that may be compared. */
function rowsOf(side: AnySide, { include, require }: Policy): number {
  if (side.kind === "replay") return side.recording.functions.length;
  if (side.kind === "history") return side.entries.at(-1)!.metrics.length;
  let rows = 0;
  if (side.kind === "chain") {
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
export function loadOf(sides: AnySide[], terms: Terms, total: number): Load {
  const { policy } = terms, sizes = sides.map((side) => rowsOf(side, policy)).sort((a, b) => b - a);
  return {
    rows: sizes.reduce((rows, size, index) => rows + size * (total - 1 - index), 0),
    patterns: Object.values(policy).filter(Array.isArray).flat().length,
    dual: isDual(sides, terms, total),
  };
}

function allMeasured(sides: AnySide[]): sides is Side[] {
  return sides.every((side) => side.kind === "chain" || side.kind === "run");
}

function judgeReplay(sides: AnySide[], terms: Terms, command: Recompute): Compared {
  const recordings = sides.filter((side) => side.kind === "replay");
  if (recordings.length < sides.length) {
    const [one, other] = [true, false].map((is) =>
      sides.findIndex((it) => (it.kind === "replay") === is)
    );
    throw new Refusal(
      `side ${LABELS[one!]} is a recording of replay, and side ${LABELS[other!]} is not`,
      "A recording compares only with other recordings of the same cases.",
    );
  }
  if (terms.beyondGate) {
    throw new Refusal(
      "a policy, a waiver or a demand for every lane does not apply to recordings of replay",
      "Give only a tolerance and a gate: each function's settings are in the recordings.",
    );
  }
  const receipt = judgeRecordings(recordings, terms.policy.gate, terms.edition, terms.tolerance);
  return compared(receipt, receipt.hash, () => explainReplay(receipt), command);
}

export function judge(sides: AnySide[], terms: Terms): Compared {
  const standIns = sides.map((_, index) => `${LABELS[index]!.toLowerCase()}.json`);
  const command = (tolerance: JsonNumber | undefined): Recompute => {
    const flag = tolerance === undefined ? "" : ` --tol ${spellNumber(tolerance)}`;
    return (paths) => `crosscheck ${paths(...standIns)}${flag}${terms.flags}`;
  };
  if (!allMeasured(sides)) return judgeReplay(sides, terms, command(terms.tolerance));
  if (isDual(sides, terms, sides.length)) {
    const [a, b] = sides as [ChainSide, ChainSide], tolerance = readTolerance(terms.tolerance);
    const receipt = dualReceipt(a, b, tolerance);
    const agrees = receipt.verdict === "CONSISTENT",
      shortfall = agrees ? dualShortfall(receipt, a, b) : undefined;
    const explainer: Explainer = ({ maxAgreeing }) =>
      explainDual(receipt, a, b, maxAgreeing, shortfall);
    const passed = agrees && !shortfall;
    return compared(receipt, receipt.dual_receipt, explainer, command(tolerance), passed);
  }
  const { receipt, selected } = assess(sides, terms.policy, terms.edition);
  const explainer: Explainer = (audience) =>
    explainPolicyReceipt(receipt, terms.edition, audience, sides, selected);
  return compared(receipt, receipt.hash, explainer, command(terms.tolerance));
}
