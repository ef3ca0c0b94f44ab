/** Which rows are worth another round. The test holds at every look, so any rule for this is valid. */
import { NEWEST } from "../edition.ts";
import { excuses } from "../policy/gate.ts";
import { isOpen, type ReceiptRow, TOO_FEW } from "../policy/row.ts";
import type { Gate } from "../verdict/gate.ts";

/**
 * A gate that lets gains through needs only to know of each row whether it is worse. Once it fails
 * for good, rounds go on only for the rows that look worse too, so that those are named with it.
 */
export function openRows(rows: ReceiptRow[], gate: Gate): ReceiptRow[] {
  const open = rows.filter(isOpen);
  if (gate === "any") return open;
  const hasFailed = rows.some((row) => !isOpen(row) && !excuses(row, gate, NEWEST));
  return open.filter((row) =>
    row.reason === TOO_FEW ||
    // Without its interval, a row is held to its median.
    !excuses(hasFailed ? { ...row, interval: undefined } : row, "worse", NEWEST)
  );
}
