/**
 * Narrows a change of speed to one commit. Halving only finds a suspect. It is named only if a last
 * session, against its own parent, shows the change, so a wrong turn never blames another commit.
 */
import { NEWEST } from "../../core/edition.ts";
import { float, toDouble } from "../../core/json/value.ts";
import { rowKey } from "../../core/measure/lanes.ts";
import { excuses } from "../../core/policy/gate.ts";
import type { Policy } from "../../core/policy/policy.ts";
import { isOpen, type ReceiptRow } from "../../core/policy/row.ts";
import { rowsOf } from "./rounds.ts";
import type { TimedSide } from "./session.ts";

/** Runs one session of rounds between two commits. */
export type RunSession = (base: string, head: string, policy: Policy) => Promise<TimedSide[]>;

export interface TriedCommit {
  commit: string;
  found: "as before" | "changed" | "too noisy" | "broken";
}

export interface Bisection {
  /** The session that the result rests on: the named commit against its parent, or else the two ends. */
  sides: TimedSide[];
  /** The row that was followed. Absent if the ends show no change. */
  row?: ReceiptRow;
  tried: TriedCommit[];
  /** The change lies after `good`, and by `bad`. */
  good: string;
  bad: string;
  /** Why `bad` is not named, if it is not. */
  obstacle?: "too noisy" | "broken" | "not confirmed";
}

/** Noise that has left this many commits open will leave the others open too. */
const MAX_NOISY = 2;

function rowsIn(sides: TimedSide[], policy: Policy): ReceiptRow[] {
  return rowsOf(sides.map(({ recording }) => recording), policy);
}

/** The largest loss, or failing that the largest change. */
function largestChange(rows: ReceiptRow[]): ReceiptRow | undefined {
  const weight = ({ delta, better }: ReceiptRow): number =>
    Math.abs(toDouble(delta!)) + (toDouble(delta!) > 0 === (better === "higher") && better ? 0 : 3);
  return rows.filter(({ verdict }) => verdict === "DIVERGENT").sort((a, b) =>
    weight(b) - weight(a)
  )[0];
}

/** A policy under which only `row` counts, and fails if it moves again as it did. */
function following(row: ReceiptRow, rows: ReceiptRow[], policy: Policy): Policy {
  const others = rows.filter((it) => it !== row).map(({ lane, metric }) => ({ lane, metric }));
  return {
    ...policy,
    gate: "worse",
    ignore: [...policy.ignore, ...others],
    directions: [{ lane: "*", metric: "*", better: toDouble(row.delta!) > 0 ? "lower" : "higher" }],
  };
}

/** It settles once a commit is shown to have more than a third of the change, or less than two thirds. */
function halving(row: ReceiptRow, policy: Policy): Policy {
  const size = Math.abs(toDouble(row.delta!));
  const tolerances = [{ lane: "*", metric: "*", relative: float(size / 3) }];
  return { ...policy, gate: "regression", tolerances, noise_bound: float(size) };
}

function foundIn(sides: TimedSide[], followed: ReceiptRow, policy: Policy): TriedCommit["found"] {
  const row = rowsIn(sides, policy).find((it) => rowKey(it) === rowKey(followed));
  if (row === undefined || (row.verdict === "INCOMPARABLE" && !isOpen(row))) return "broken";
  if (excuses(row, policy, NEWEST)) return "as before";
  return row.verdict === "DIVERGENT" ? "changed" : "too noisy";
}

/** `commits` run from the good one to the bad one. `tell` hears of each as it is tried. */
export async function bisect(
  commits: string[],
  policy: Policy,
  measure: RunSession,
  tell: (tried: TriedCommit) => void,
): Promise<Bisection> {
  let good = 0, bad = commits.length - 1;
  const ends = await measure(commits[good]!, commits[bad]!, policy), tried: TriedCommit[] = [];
  const rows = rowsIn(ends, policy), row = largestChange(rows);
  const outcome = (obstacle?: Bisection["obstacle"], sides = ends): Bisection => (
    { sides, row, tried, good: commits[good]!, bad: commits[bad]!, obstacle }
  );
  if (row === undefined) return outcome();
  const followed = following(row, rows, policy), halves = halving(row, followed);
  const open = new Set([...commits.keys()].slice(1, -1));
  while (bad - good > 1) {
    const distance = (at: number): number => Math.abs(2 * at - good - bad);
    const [next] = [...open].filter((at) => good < at && at < bad).sort((a, b) =>
      distance(a) - distance(b)
    );
    const noisy = tried.filter(({ found }) => found === "too noisy").length;
    if (next === undefined || noisy >= MAX_NOISY) {
      return outcome(noisy > 0 ? "too noisy" : "broken");
    }
    const commit = commits[next]!,
      found = foundIn(await measure(commits[0]!, commit, halves), row, halves);
    open.delete(next);
    tried.push({ commit, found });
    tell({ commit, found });
    if (found === "changed") bad = next;
    if (found === "as before") good = next;
  }
  const last = await measure(`${commits[bad]}^`, commits[bad]!, followed),
    found = foundIn(last, row, followed);
  if (found === "changed") return outcome(undefined, last);
  // A turn on the way may have been wrong, so only the two ends are sure.
  [good, bad] = [0, commits.length - 1];
  return outcome(found === "as before" ? "not confirmed" : found);
}
