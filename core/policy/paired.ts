/** Two sides of one session of `run`, whose rounds are judged pair by pair. */
import { emptyObject, float, type JsonNumber, toDouble } from "../json/value.ts";
import type { Measure, Run } from "../measure/run.ts";
import { NameMap } from "../name_map.ts";
import type { Interval } from "../stats/noise.ts";
import type { Paired } from "../stats/sequential.ts";
import { relativeDelta, signed } from "../verdict/delta.ts";

/** What decided a paired row, whose `delta` is the median round's. */
export type PairedReading = { rounds: number; plain?: JsonNumber[]; widened?: JsonNumber[] };

function shareSession({ session: a }: Run, { session: b }: Run): boolean {
  return a !== undefined && a.id === b?.id && a.side !== b.side;
}

/** The delta of each round of a metric that two runs have, if they are paired. */
export function deltasOf(first: Run, second: Run, a: Measure, b: Measure): number[] | undefined {
  if (!shareSession(first, second)) return undefined;
  return a.rounds!.map((x, round) => {
    const y = b.rounds![round]!;
    return signed(relativeDelta(float(x), float(y)), x, y);
  });
}

export function pairedReading({ rounds, plain, widened }: Paired): PairedReading {
  return { rounds, plain: plain?.map(float), widened: widened?.map(float) };
}

/** What a stored row says of its rounds. */
export function statedRounds(paired: PairedReading, delta: JsonNumber, rounds = 1): Paired {
  const [plain, widened] = [paired.plain, paired.widened].map((ends) =>
    ends?.map(toDouble) as Interval | undefined
  );
  return { rounds, median: toDouble(delta), plain, widened };
}

/** Marks as failed whatever `first` measured in the same session and `run` did not. */
export function withLosses<Side extends Run>(run: Side, first: Run): Side {
  if (!shareSession(first, run)) return run;
  const lanes = new NameMap(run.lanes), failed = new NameMap(run.failed);
  const failure = "it is missing from the output";
  for (const [lane, metrics] of first.lanes) {
    if (failed.has(lane)) continue;
    const own = lanes.get(lane);
    if (own === undefined) failed.set(lane, failure);
    else {
      const all = Object.assign(emptyObject<Measure>(), own);
      for (const name of Object.keys(metrics)) all[name] ??= { ...metrics[name]!, failure };
      lanes.set(lane, all);
    }
  }
  return { ...run, lanes, failed };
}
