/** Runs both sides round after round, until the core finds nothing open or a limit is reached. */
import { NEWEST } from "../../core/edition.ts";
import { Remarks } from "../../core/measure/remarks.ts";
import type { Policy } from "../../core/policy/policy.ts";
import { assess } from "../../core/policy/receipt.ts";
import type { ReceiptRow } from "../../core/policy/row.ts";
import { sha256 } from "../../core/sha256.ts";
import { isUndecided, openRows } from "../../core/speed/open_rows.ts";
import type { Closing, Round, SpeedRecording } from "../../core/speed/recording.ts";
import { recordedOf } from "../../core/speed/side.ts";
import { SequentialTest } from "../../core/stats/sequential.ts";
import type { SideLog } from "./log.ts";
import type { Sampler } from "./samplers.ts";

export interface Contestant {
  log: SideLog;
  sample: Sampler;
}

export interface RoundLimits {
  policy: Policy;
  seed: number;
  budgetSeconds: number;
  /** The budget while the gate has too few rounds to pass or to fail. */
  undecidedSeconds: number;
  maxRounds: number;
  /** Whether the sides run at the same time. */
  together: boolean;
  /** Told after each round, with the rows that were open at the last look. */
  show(rounds: number, open: ReceiptRow[]): void;
}

/** Judging takes longer as rounds pile up, so after many it is asked less often. */
const LOOKS_PER_DOUBLING = 8;

export function rowsOf(recordings: SpeedRecording[], policy: Policy): ReceiptRow[] {
  const sides = recordings.map((recording) => {
    const remarks = new Remarks();
    return { ...recordedOf(recording, remarks, NEWEST), remarks, sealed: false, hash: "" };
  });
  return assess(sides, policy, NEWEST).receipt.pairs[0]!.rows;
}

function orderOf(seed: number, round: number): Round["order"] {
  return sha256(`${seed} ${round}`) < "8" ? "AB" : "BA";
}

/** The values of each side, unless one failed. */
async function play(
  sides: Contestant[],
  order: Round["order"],
  together: boolean,
): Promise<Round["values"][] | undefined> {
  const turns = order === "AB" ? [0, 1] : [1, 0], values: Round["values"][] = [];
  const take = async (at: number): Promise<void> => {
    values[at] = sides[at]!.log.take(await sides[at]!.sample());
  };
  const failed = (): boolean => sides.some(({ log }) => log.failed);
  if (together) {
    // Both must have ended before an interruption removes their trees.
    const ended = await Promise.allSettled(turns.map(take));
    for (const one of ended) if (one.status === "rejected") throw one.reason;
  } else for (const at of turns) if (!failed()) await take(at);
  return failed() ? undefined : values;
}

export async function runRounds(sides: Contestant[], limits: RoundLimits): Promise<Closing["end"]> {
  const { policy, seed, budgetSeconds, undecidedSeconds, maxRounds, together } = limits,
    began = performance.now();
  // The warm-up may fail, but its values do not count.
  if (!await play(sides, "AB", together)) return "failed";
  const { fewestRounds } = new SequentialTest(1);
  let open: ReceiptRow[] = [];
  for (let round = 1, nextLook = 1;; round++) {
    const order = orderOf(seed, round), values = await play(sides, order, together);
    if (values === undefined) return "failed";
    sides.forEach(({ log }, at) => log.addRound(order, values[at]!));
    // No round is begun that is likely to end after the budget.
    const nextEnds = (performance.now() - began) / 1000 * (round + 2) / (round + 1);
    const isLate = nextEnds > budgetSeconds;
    if (round >= nextLook || isLate) {
      const rows = rowsOf(sides.map(({ log }) => log.recording("rounds")), policy);
      nextLook = Math.max(fewestRounds, round + Math.floor(round / LOOKS_PER_DOUBLING));
      open = openRows(rows, policy);
      if (open.length === 0) return "settled";
      if (isLate && (nextEnds > undecidedSeconds || !isUndecided(rows, policy))) return "budget";
    }
    limits.show(round, open);
    if (round >= maxRounds) return "rounds";
  }
}
