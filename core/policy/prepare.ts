/** Makes the sides alike in form before they are compared: one lane if asked, one scale, no `N/A` values. */
import { emptyObject, float, toDouble } from "../json/value.ts";
import { isNotApplicable, isPatchy } from "../measure/absence.ts";
import { runOfChain } from "../measure/from_chain.ts";
import { mapMeasures, type Measure, type Run, WHOLE_RUN } from "../measure/run.ts";
import { LABELS, type Side } from "../measure/side.ts";
import { NameMap } from "../name_map.ts";
import { Refusal } from "../refusal.ts";
import { few } from "../wording.ts";
import type { Policy } from "./policy.ts";
import { fits, type PolicyRules } from "./rules.ts";

function scaled(run: Run, factor: number): Run {
  return mapMeasures(run, (measure) => {
    const { value, spread, stderr, byItem } = measure, product = toDouble(value) * factor;
    const numbers = [product, spread?.stddev ?? 0, stderr ?? 0, ...measure.rounds ?? []];
    if (numbers.some((each) => !Number.isFinite(each * factor))) {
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
  const only = <T>(map: Map<string, T>, ...kept: string[]): Map<string, T> => {
    const entries = [...map].filter(([key]) => key === lane || kept.includes(key));
    return new NameMap(entries.map(([key, value]) => [key === lane ? name : key, value]));
  };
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

/** Fails each lane that only some of a side's runs have, as when one of them was cut short. */
function failingPatchy(run: Run, baseline: Run): Run {
  const lost = run.skipped.filter((each) => isPatchy(each) && baseline.lanes.has(each.subject));
  if (lost.length === 0) return run;
  const lanes = new NameMap(run.lanes), failed = new NameMap(run.failed), gone = new Set(lost);
  for (const { subject, reason } of lost) {
    lanes.delete(subject);
    failed.set(subject, reason);
  }
  return { ...run, lanes, failed, skipped: run.skipped.filter((each) => !gone.has(each)) };
}

/** Leaves out what every side calls not applicable, unless its lane would be left with nothing. */
function withoutInapplicable(runs: Run[], rules: PolicyRules): Run[] {
  const dropped = new NameMap<Set<string>>();
  for (const [lane, metrics] of runs[0]!.lanes) {
    const names = Object.keys(metrics).filter((metric) =>
      runs.every(({ lanes }) => isNotApplicable(lanes.get(lane)?.[metric]?.failure)) &&
      !rules.has("require", lane, metric)
    );
    if (names.length === 0) continue;
    if (Object.values(metrics).some(({ headline, failure }) => headline && !failure)) {
      dropped.set(lane, new Set(names));
    }
  }
  if (dropped.size === 0) return runs;
  return runs.map((run, index) => {
    const lanes = new NameMap(run.lanes), skipped = [...run.skipped];
    for (const [lane, names] of dropped) {
      const kept = emptyObject<Measure>();
      for (const [metric, measure] of Object.entries(lanes.get(lane)!)) {
        const subject = `${lane} / ${metric}`;
        if (!names.has(metric)) kept[metric] = measure;
        else if (index === 0) skipped.push({ subject, reason: `${measure.failure} on any side` });
      }
      lanes.set(lane, kept);
    }
    return { ...run, lanes, skipped };
  });
}

export function prepare(sides: Side[], rules: PolicyRules): Run[] {
  const { policy, edition } = rules;
  const settings = sides.map((_, index) => policy.sides?.[LABELS[index]!] ?? {});
  const name = [...new Set(settings.flatMap(({ lane }) => lane ?? []))].join(" vs ");
  const runs = sides.map((side, index) => {
    const { scale, lane } = settings[index]!;
    let run = side.kind === "run"
      ? side.run
      : runOfChain(side, edition, (own, common) => isNamedBy(policy, own, common));
    if (lane !== undefined) run = oneLane(run, lane, name, LABELS[index]!);
    return scale === undefined ? run : scaled(run, toDouble(scale));
  });
  // A rolling baseline may lack a new lane in its older runs, so only the other sides must be whole.
  const strict = policy.require_all || policy.gate === "regression";
  return withoutInapplicable(
    runs.map((run, index) => strict && index > 0 ? failingPatchy(run, runs[0]!) : run),
    rules,
  );
}
