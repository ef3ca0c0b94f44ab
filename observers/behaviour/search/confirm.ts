/** Runs cases again in fresh processes. It records what happened; the core decides what that shows. */
import { canonicalText } from "../../../core/json/writer.ts";
import { PATIENCE } from "../../../core/replay/model.ts";
import { isAnswer, type Outcome } from "../../../core/replay/outcome.ts";
import type { Answer } from "../workers/mod.ts";
import type { Row, Runner } from "./runner.ts";

/** A time-out is confirmed at no less than this. */
const LONG_MS = 2000;
/** A coin flip repeats itself half the time, so a quick call is made this often in each process. */
const REPEATS = 6, REPEATS_MS = 300;

function patienceFor(limitMs: number): number {
  return Math.max(PATIENCE, Math.ceil(LONG_MS / limitMs));
}

/** A busy machine may not let a runaway call reach its cap even in the longer time. */
function withCause({ outcome, growing }: Answer): Outcome {
  if (!growing) return outcome;
  return { kind: "crashed", reason: `its ${growing} was still growing when its time ran out` };
}

/** Gives how long the slowest call took. */
async function rerun(runner: Runner, side: number, rows: Row[], fresh = true): Promise<number> {
  if (fresh) await runner.sides[side]!.driver.fresh();
  let slowest = 0;
  for (const { call, trials, limitMs } of rows) {
    const trial = trials[side]!, patience = patienceFor(limitMs), timeoutMs = patience * limitMs;
    const repeats = isAnswer(trial.outcome) ? REPEATS : 1;
    const limits = { timeoutMs, maxStalls: 1, budgetMs: REPEATS_MS };
    const [first, ...rest] = await runner.call(side, Array(repeats).fill(call), limits);
    const text = canonicalText(first!.outcome);
    const other = rest.find(({ outcome }) => canonicalText(outcome) !== text);
    const late = trial.outcome.kind === "timed out";
    const again = late ? withCause(first!) : first!.outcome;
    trial.reruns = [...trial.reruns ?? [], again, ...other ? [other.outcome] : []];
    if (late) trial.patience = patience;
    slowest = Math.max(slowest, first!.ms);
  }
  return slowest;
}

async function rejudge(runner: Runner, rows: Row[]): Promise<void> {
  await runner.applyInvariant(rows);
  for (const row of rows) row.judgement = runner.judge(row.trials);
}

/** Runs `row` alone with a much longer limit, and notes how long it then took. */
export async function extendTimeout(runner: Runner, row: Row): Promise<void> {
  const times = await Promise.all(runner.sides.map((_, side) => rerun(runner, side, [row])));
  row.ms = Math.max(...times);
  await rejudge(runner, [row]);
}

/**
 * Gives each of `witnesses` a process of its own. `others` share one, to show a side that agrees
 * only by chance or through what earlier calls left behind.
 */
export async function confirm(runner: Runner, witnesses: Row[], others: Row[]): Promise<void> {
  const groups = [...witnesses.map((row) => [row]), [...witnesses, ...others]];
  await Promise.all(runner.sides.map(async (_, side) => {
    for (const rows of groups) if (rows.length > 0) await rerun(runner, side, rows);
  }));
  await rejudge(runner, [...witnesses, ...others]);
}

/** Runs the rows of several functions again, with one fresh process for each driver. */
export async function confirmTogether(groups: [Runner, Row[]][]): Promise<void> {
  const drivers = new Set(groups.flatMap(([{ sides }]) => sides.map(({ driver }) => driver)));
  await Promise.all([...drivers].map((driver) => driver.fresh()));
  for (const [runner, rows] of groups) {
    await Promise.all(runner.sides.map((_, side) => rerun(runner, side, rows, false)));
    await rejudge(runner, rows);
  }
}
