/** Which rows are worth another round. The test holds at every look, so any rule for this is valid. */
import { NEWEST } from "../edition.ts";
import { toDouble } from "../json/value.ts";
import { boundOf, excuses, worstLoss } from "../policy/gate.ts";
import type { Policy } from "../policy/policy.ts";
import { isOpen, type ReceiptRow, TOO_FEW } from "../policy/row.ts";

function looksWorse(row: ReceiptRow): boolean {
  // Without its interval, a row is held to its median.
  return worstLoss({ ...row, interval: undefined }) > toDouble(row.tolerance!);
}

/**
 * Ruling out a loss at the tolerance takes several times the rounds that `regression` needs. So a row
 * that does not look worse is left once it is well inside the bound: halfway from the tolerance.
 */
function mayBeWorse(row: ReceiptRow, policy: Policy): boolean {
  const allowed = toDouble(row.tolerance!);
  const enough = policy.gate === "regression" ? (allowed + boundOf(row, policy)) / 2 : allowed;
  return looksWorse(row) || worstLoss(row) > enough;
}

function hasFailed(rows: ReceiptRow[], policy: Policy): boolean {
  return rows.some((row) => !isOpen(row) && !excuses(row, policy, NEWEST));
}

/**
 * A gate that lets gains through needs only to know of each row whether it is worse. Once it fails
 * for good, rounds go on only for the rows that look worse too, so that those are named with it.
 */
export function openRows(rows: ReceiptRow[], policy: Policy): ReceiptRow[] {
  const open = rows.filter(isOpen), failed = hasFailed(rows, policy);
  if (policy.gate === "any") return open;
  return open.filter((row) =>
    row.reason === TOO_FEW || (failed ? looksWorse(row) : mayBeWorse(row, policy))
  );
}

/** Whether `regression` would fail now only for want of rounds. */
export function isUndecided(rows: ReceiptRow[], policy: Policy): boolean {
  return policy.gate === "regression" && !hasFailed(rows, policy) &&
    rows.some((row) => !excuses(row, policy, NEWEST));
}
