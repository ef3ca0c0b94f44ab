/** The error rates of the test for paired rounds. Run it to print the tables of docs/reference/noise.md. */
import { judgeIntervals, SequentialTest } from "../core/stats/sequential.ts";
import { relativeDelta, signed } from "../core/verdict/delta.ts";
import type { IntactVerdict } from "../core/verdict/verdict.ts";
import { percent } from "../core/wording.ts";
import { row } from "./measure.ts";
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

/** Sessions of 100 rounds at 5%, cut from the recorded processes of one program with five benchmarks. */
export function replayed(machine: string, trials: number): { alarms: number; caught: number } {
  const text = Deno.readTextFileSync(new URL(`../tests/noise/${machine}.csv`, import.meta.url));
  const rows = text.trim().split("\n").slice(1).map((line) => line.split(",").map(Number));
  const random = uniform(1), test = new SequentialTest(5);
  let alarms = 0, caught = 0;
  for (let trial = 0; trial < trials; trial++) {
    const from = Math.floor(random() * (rows.length - 200)), orders = ordersOf(100, random);
    const columns = rows[0]!.map((_, at) =>
      rows.slice(from, from + 200).map((cells) => cells[at]!)
    );
    const diverges = (times: number[], ratio: number): boolean =>
      verdictOf(test, deltasOf(times, orders, ratio), 0.05) === "DIVERGENT";
    alarms += Number(columns.some((times) => diverges(times, 1)));
    caught += Number(diverges(columns[trial % columns.length]!, 1.3));
  }
  return { alarms: alarms / trials, caught: caught / trials };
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
    const { alarms, caught } = replayed(machine, 5000);
    row(machine, percent(alarms), percent(caught));
  }
  const { CONSISTENT, DIVERGENT } = atTheEdge(4000, 200);
  console.log(`At the edge: CONSISTENT ${percent(CONSISTENT)}, DIVERGENT ${percent(DIVERGENT)}`);
}
