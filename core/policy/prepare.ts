/** Brings the sides to one footing before a policy selects from them. */
import { float, toDouble } from "../json/value.ts";
import { runOfChain } from "../measure/from_chain.ts";
import { mapMeasures, type Run, WHOLE_RUN } from "../measure/run.ts";
import { LABELS, type Side } from "../measure/side.ts";
import { NameMap } from "../name_map.ts";
import { Refusal } from "../refusal.ts";
import { few } from "../wording.ts";
import type { Policy } from "./policy.ts";
import { fits, type Rules } from "./rules.ts";

function scaled(run: Run, factor: number): Run {
  return mapMeasures(run, (measure) => {
    const { value, spread, stderr, byItem } = measure, product = toDouble(value) * factor;
    if (
      ![product, spread?.stddev ?? 0, stderr ?? 0, ...measure.rounds ?? []].every((each) =>
        Number.isFinite(each * factor)
      )
    ) {
      return { ...measure, failure: "it is out of range" };
    }
    return {
      ...measure,
      value: float(product),
      spread: spread && { ...spread, stddev: spread.stddev * factor },
      rounds: measure.rounds?.map((each) => each * factor),
      stderr: stderr && stderr * factor,
      byItem: byItem && new NameMap([...byItem].map(([id, score]) => [id, score * factor])),
    };
  });
}

/** Only `lane` of `run`, under the name that it is compared by. */
function oneLane(run: Run, lane: string, name: string, label: string): Run {
  if (!run.lanes.has(lane) && !run.failed.has(lane)) {
    const all = few([...run.lanes.keys(), ...run.failed.keys()]);
    throw new Refusal(`side ${label} has no lane ${JSON.stringify(lane)}`, `It has: ${all}.`);
  }
  const only = <T>(map: Map<string, T>, ...kept: string[]): Map<string, T> =>
    new NameMap(
      [...map].filter(([key]) => key === lane || kept.includes(key)).map((
        [key, value],
      ) => [key === lane ? name : key, value]),
    );
  return {
    ...run,
    lanes: only(run.lanes),
    failed: only(run.failed, WHOLE_RUN),
    laneFields: only(run.laneFields),
    skipped: [],
  };
}

/** Whether the policy was written for a metric's own name, which must then stay as it is. */
function isNamedBy(policy: Policy, own: string, common: string): boolean {
  const { tolerances, include, ignore, require, directions = [], aliases } = policy;
  return Object.entries(aliases.metrics).flat().includes(own) ||
    [tolerances, include, ignore, require, directions].flat()
      .some(({ metric }) => fits(metric, own) && !fits(metric, common));
}

export function prepare(sides: Side[], { policy, edition }: Rules): Run[] {
  const settings = sides.map((_, index) => policy.sides?.[LABELS[index]!] ?? {});
  const name = [...new Set(settings.flatMap(({ lane }) => lane ?? []))].join(" vs ");
  return sides.map((side, index) => {
    const { scale, lane } = settings[index]!;
    let run = "run" in side
      ? side.run
      : runOfChain(side, edition, (own, common) => isNamedBy(policy, own, common));
    if (lane !== undefined) run = oneLane(run, lane, name, LABELS[index]!);
    return scale === undefined ? run : scaled(run, toDouble(scale));
  });
}
