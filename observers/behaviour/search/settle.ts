/** The last phase: picks the differences worth reporting, shrinks them, and runs them again. */
import type { Differs } from "../../../core/replay/case.ts";
import { sortOf } from "../../../core/replay/excuses.ts";
import { caseText } from "../../../core/replay/steps.ts";
import type { Menu } from "../cases/menu.ts";
import { confirm, confirmTogether } from "./confirm.ts";
import type { Ledger } from "./ledger.ts";
import { hasTimedOut, type Row, type Runner } from "./runner.ts";
import { isAtCapacity, isRealExample, signatureOf, strangeness } from "./shrink.ts";

const MOST_WITNESSES = 3, MOST_ACCEPTED = 40, MOST_SIFTED = 48, QUICK_MS = 10;
/** A character that no example has counts as this many. */
const STRANGE = 4;

export interface Settling {
  runner: Runner;
  ledger: Ledger;
  menu: Menu;
  shrunk(row: Row): Promise<Row>;
  /** Set to confirm every kind of difference, for `--accept`. */
  exhaustive?: boolean;
  /** Takes the agreeing cases of a function with no witness, which can share a fresh process later. */
  later?: [Runner, Row[]][];
}

const rankOf = ({ judgement }: Row): number => (judgement as Differs).rank;

/** One row for each sort and changed line that no earlier row shows. */
function covering(rows: Row[]): Row[][] {
  const seen = new Set<string>();
  return rows.flatMap((row) => {
    const head = row.trials.at(-1)!,
      sort = sortOf(row.judgement as Differs, head),
      before = seen.size;
    for (const line of head.ran ?? [""]) seen.add(`${sort} ${line}`);
    return seen.size > before ? [[row]] : [];
  }).slice(0, MOST_ACCEPTED);
}

/** A case that reads the clock must not hide one that differs steadily. */
async function sift(runner: Runner, open: Row[]): Promise<void> {
  const untried = open.filter(({ trials }) => !trials[0]!.reruns);
  const step = Math.ceil(untried.length / MOST_SIFTED),
    some = untried.filter((_, at) => at % step === 0);
  if (some.length > 0) await confirmTogether([[runner, some]]);
  const steady = some.filter(({ judgement }) => judgement.status === "differs");
  if (steady.length > 0) await confirm(runner, steady.slice(0, 1), steady.slice(1));
}

export async function settle(
  { runner, ledger, menu, shrunk, exhaustive, later }: Settling,
): Promise<void> {
  const sizeOf = (row: Row): number => {
    const { length } = row.trials[0]!.input;
    if (!runner.job.aim) return length;
    return isRealExample(row) ? -1 / length : length + STRANGE * strangeness(row.call, menu);
  };
  const differing = [...ledger.differing.values()]
    .filter((row) => row.judgement.status === "differs" && !hasTimedOut(row))
    .map((row) => ({ row, size: sizeOf(row) }))
    .sort((a, b) => rankOf(a.row) - rankOf(b.row) || a.size - b.size).map(({ row }) => row);
  const open = differing.filter((row) => runner.differenceOf(row)),
    { aim, required = [] } = runner.job;
  const kinds = exhaustive
    ? covering(open)
    : [...Map.groupBy(open, signatureOf).values()].filter(([first], at) =>
      // A second witness of many steps seldom shows more than the first.
      at === 0 || first!.call.length === 1
    ).slice(0, aim?.isCaller ? 1 : MOST_WITNESSES);
  const witnesses = new Set<Row>(), wanted = new Set(required.map(caseText));
  for (const rows of kinds) {
    const smallest = await shrunk(rows[0]!);
    witnesses.add(ledger.add(isAtCapacity(smallest) ? rows[rows.length >> 1]! : smallest));
  }
  for (const row of open) if (wanted.has(row.trials[0]!.input)) witnesses.add(row);
  const others = [
    ...differing.filter((row) => !runner.differenceOf(row)).slice(0, 1),
    ...differing.filter((row) => row.trials[0]!.origin === "corpus" && !witnesses.has(row)),
    ...ledger.sample.filter(({ ms, trials }, at) =>
      at === 0 || trials.length === 1 || ms < QUICK_MS
    ),
  ];
  if (later && witnesses.size === 0) {
    return void (others.length > 0 && later.push([runner, others]));
  }
  await confirm(runner, [...witnesses], others);
  const isUnstable = ({ judgement }: Row): boolean => judgement.status === "unstable";
  if (witnesses.size > 0 && [...witnesses].every(isUnstable)) await sift(runner, open);
}
