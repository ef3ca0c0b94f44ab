/** The error rates of the test for paired rounds. Run it to print the tables of docs/reference/noise.md. */
import { NEWEST } from "../core/edition.ts";
import { excuses } from "../core/policy/gate.ts";
import { readPolicy } from "../core/policy/policy.ts";
import { judgePaired, type ReceiptRow } from "../core/policy/row.ts";
import { isUndecided, openRows } from "../core/speed/open_rows.ts";
import { judgeIntervals, SequentialTest } from "../core/stats/sequential.ts";
import { relativeDelta, signed } from "../core/verdict/delta.ts";
import type { IntactVerdict } from "../core/verdict/verdict.ts";
import { percent } from "../core/wording.ts";
import { median, row } from "./measure.ts";
import { uniform } from "./simulation.ts";

export const MACHINES = ["idle", "busy", "bursts"];

type Random = () => number;

/** The deltas of rounds that take `times` two by two in random order, with B's times `ratio`. */
function deltasOf(times: number[], orders: boolean[], ratio: number): number[] {
  return orders.map((aFirst, round) => {
    const a = times[2 * round + Number(!aFirst)]!, b = times[2 * round + Number(aFirst)]! * ratio;
    return signed(relativeDelta(a, b), a, b);
  });
}

function verdictOf(test: SequentialTest, deltas: number[], tolerance: number): IntactVerdict {
  const { plain, widened } = test.summarise(deltas);
  return plain && widened ? judgeIntervals(plain, widened, tolerance)[0] : "INCOMPARABLE";
}

function ordersOf(rounds: number, random: Random): boolean[] {
  return Array.from({ length: rounds }, () => random() < 0.5);
}

const POLICY = readPolicy(undefined, { gate: "regression" });

/** The budget in rounds, which is three times as long while the gate is undecided. */
const BUDGET = 100;

function rowOf(test: SequentialTest, deltas: number[]): ReceiptRow {
  const row = { lane: "", metric: "time", better: "lower", tolerance: 0.05 } as const;
  return judgePaired({ ...row, verdict: "INCOMPARABLE" }, test.summarise(deltas), row.tolerance);
}

/** A session under `--gate regression`, which stops as `run` does. Each list is one benchmark's. */
function session(test: SequentialTest, deltas: number[][]): { passed: boolean; rounds: number } {
  for (let rounds = test.fewestRounds;; rounds += Math.ceil(rounds / 8)) {
    const rows = deltas.map((each) => rowOf(test, each.slice(0, rounds)));
    const limit = isUndecided(rows, POLICY) ? 3 * BUDGET : BUDGET;
    if (rounds < limit && openRows(rows, POLICY).length > 0) continue;
    return { passed: rows.every((row) => excuses(row, POLICY, NEWEST)), rounds };
  }
}

/** Sessions at 5%, cut from the recorded processes of one program with five benchmarks. */
export function replayed(
  machine: string,
  trials: number,
): { alarms: number; caught: number; rounds: number } {
  const text = Deno.readTextFileSync(new URL(`../tests/noise/${machine}.csv`, import.meta.url));
  const rows = text.trim().split("\n").slice(1).map((line) => line.split(",").map(Number));
  const random = uniform(1), test = new SequentialTest(5), rounds: number[] = [];
  let alarms = 0, caught = 0;
  for (let trial = 0; trial < trials; trial++) {
    const from = Math.floor(random() * rows.length), orders = ordersOf(3 * BUDGET, random);
    const turned = [...rows.slice(from), ...rows.slice(0, from)];
    const columns = rows[0]!.map((_, at) => turned.map((cells) => cells[at]!));
    const slowing = (slow: number): number[][] =>
      columns.map((times, at) => deltasOf(times, orders, at === slow ? 1.3 : 1));
    const identical = session(test, slowing(-1));
    alarms += Number(!identical.passed);
    rounds.push(identical.rounds);
    caught += Number(!session(test, slowing(trial % columns.length)).passed);
  }
  return { alarms: alarms / trials, caught: caught / trials, rounds: median(rounds) };
}

/** Times that drift, alternate, and now and then are up to three times as long for a while. */
function drifting(count: number, random: Random): number[] {
  let level = 1, burst = 1;
  return Array.from({ length: count }, (_, index) => {
    level *= 1.002 + (random() - 0.5) * 0.04;
    if (random() < (burst > 1 ? 0.2 : 0.05)) burst = burst > 1 ? 1 : 1 + 2 * random();
    return level * burst * (index % 2 ? 1.03 : 1) * (1 + 0.05 * random());
  });
}

/** How often each verdict is ever given, at a look after every round, with the truth at the edge. */
export function atTheEdge(
  trials: number,
  rounds: number,
  tolerance = 0.05,
): Record<IntactVerdict, number> {
  const random = uniform(2), test = new SequentialTest(1);
  const rates = { CONSISTENT: 0, DIVERGENT: 0, INCOMPARABLE: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const times = drifting(2 * rounds, random);
    const deltas = deltasOf(times, ordersOf(rounds, random), 1 / (1 - tolerance));
    const looks = deltas.map((_, last) => verdictOf(test, deltas.slice(0, last + 1), tolerance));
    for (const verdict of new Set(looks)) rates[verdict] += 1 / trials;
  }
  return rates;
}

if (import.meta.main) {
  for (const machine of MACHINES) {
    const { alarms, caught, rounds } = replayed(machine, 5000);
    row(machine, percent(alarms), rounds, percent(caught));
  }
  const { CONSISTENT, DIVERGENT } = atTheEdge(4000, 200);
  console.log(`At the edge: CONSISTENT ${percent(CONSISTENT)}, DIVERGENT ${percent(DIVERGENT)}`);
}
