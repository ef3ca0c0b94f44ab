/** A recording as a side of a comparison, whose measures carry their rounds. */
import type { Edition } from "../edition.ts";
import { toDouble } from "../json/value.ts";
import { contextLeaves } from "../measure/from_chain.ts";
import { rowKey, subjectOf } from "../measure/lanes.ts";
import type { Remarks } from "../measure/remarks.ts";
import { RunBuilder } from "../measure/run_builder.ts";
import { type AnySide, LABELS, type RunContent } from "../measure/side.ts";
import { NameMap } from "../name_map.ts";
import { Refusal } from "../refusal.ts";
import { sha256 } from "../sha256.ts";
import { count } from "../wording.ts";
import type { Opening, SpeedRecording } from "./recording.ts";

/** Below so many seconds a process, what surrounds the command is a large part of its time. */
const BRIEF = { wall: 0.01, cpu: 0.05 };

const STOPPED = {
  settled: "the outcome was settled",
  budget: "--budget was spent",
  rounds: "--rounds was reached",
  failed: "a command failed",
};

function remark({ opening: { method }, rounds, closing }: SpeedRecording, remarks: Remarks): void {
  remarks.notes.add(`Stopped after ${count(rounds.length, "round")}: ${STOPPED[closing.end]}.`);
  for (const warning of closing.warnings) remarks.warnings.add(warning);
  if (method === "cpu") {
    remarks.notes.add("CPU time on one core cannot see sleeping, waiting or lost parallelism.");
  }
  if (method === "read" || rounds.length === 0) return;
  if (rounds.some(({ values }) => toDouble(values[0] ?? 0) >= BRIEF[method])) return;
  remarks.warnings.add(
    method === "cpu"
      ? "The command uses under 50 ms of CPU, counted in whole milliseconds, so a change may not show."
      : "The command takes under 10 ms, much of it to start a shell, so a change looks smaller than it is.",
  );
}

function originOf({ command, build, revision }: Opening): string {
  const { name, commit } = revision ?? {},
    id = commit && commit !== name ? ` (${commit.slice(0, 12)})` : "";
  return `\`${command}\`${name ? ` at ${name}${id}` : ""}${build ? `, built by \`${build}\`` : ""}`;
}

/** So many equal rounds are no chance. */
const EQUAL_ROUNDS = 8;

/** Costs that are counted, and so may well repeat. */
const COUNTED = /mem|alloc|byte|size|rss|heap|instr|cycle|count|cost|[kmg]i?b\b/i;

const CACHED = "it is the same to the digit in every round, so it was not measured afresh";

/**
 * The indexes of the timings that look cached. A coarse clock can repeat itself too, so one timing
 * must have five digits; three are enough where no timing of the side ever moves.
 */
function cachedTimings({ opening, rounds }: SpeedRecording): number[] {
  if (opening.method !== "read" || rounds.length < EQUAL_ROUNDS) return [];
  const timings = opening.metrics.flatMap(({ metric, kind, unit }, index) => {
    const isClocked = unit === "" ? !COUNTED.test(metric) : /(^|\/)s$/.test(unit);
    if (kind !== "timing" || !isClocked) return [];
    const [first = 0, ...rest] = rounds.map(({ values }) => toDouble(values[index] ?? NaN));
    // Twelve digits drop the rounding error of a change of unit.
    const digits = first.toExponential(11).replace(/0*e.*|\D/g, "").length;
    return { index, digits, isConstant: rest.every((value) => value === first) };
  });
  const enough = timings.every(({ isConstant }) => isConstant) ? 3 : 5;
  return timings.filter((it) => it.isConstant && it.digits >= enough).map(({ index }) => index);
}

export function recordedOf(
  recording: SpeedRecording,
  remarks: Remarks,
  edition: Edition,
): RunContent {
  const { opening, rounds, closing } = recording, run = new RunBuilder(remarks, edition);
  // The id covers the session, and everything that its two sides must record identically.
  const course = [opening.seed, opening.method, closing.end, ...rounds.map(({ order }) => order)];
  const id = `${opening.session} ${sha256(course.join())}`;
  const valueless = new NameMap<string>();
  const listed = new NameMap(opening.metrics.map((metric) => [rowKey(metric), true]));
  for (const { lane, metric, reason } of closing.failures) {
    if (lane === undefined) run.failRun(reason);
    else if (metric === undefined) run.fail(lane, reason);
    else if (listed.has(rowKey({ lane, metric }))) valueless.set(rowKey({ lane, metric }), reason);
    else {
      const subject = subjectOf({ lane, metric });
      throw new Refusal(`a failure names ${subject}, which is no metric of it`);
    }
  }
  for (const index of edition >= 3 ? cachedTimings(recording) : []) {
    valueless.set(rowKey(opening.metrics[index]!), CACHED);
  }
  if (rounds.length > 0) {
    opening.metrics.forEach(({ lane, metric, ...quantity }, index) => {
      const lost = rounds.filter(({ values }) => values[index] === null).length;
      const failure = valueless.get(rowKey({ lane, metric })) ??
        (lost > 0 ? `it is missing from ${lost} of ${count(rounds.length, "round")}` : undefined);
      if (failure !== undefined) return run.add(lane, metric, quantity, { failure });
      const samples = rounds.map(({ values }) => toDouble(values[index]!));
      run.add(lane, metric, quantity, { samples, areRounds: true });
    });
  }
  for (const { field, lane, value, affects, slack } of opening.fields) {
    if (slack === undefined) run.field(field, value, affects, lane);
    else run.amount(field, Number(value), toDouble(slack), affects, lane);
  }
  for (const [path, value] of contextLeaves(opening.context)) {
    run.field(`context.${path}`, value, "timing");
  }
  for (const { subject, reason } of closing.skipped) run.skip(subject, reason);
  run.place({ commit: opening.revision?.commit });
  remarks.origin = originOf(opening);
  remarks.runs = rounds.length;
  remark(recording, remarks);
  const session = { id, side: opening.side };
  return { kind: "run", producer: "run", run: { ...run.finish(), session } };
}

/** Refuses a side whose seed, method, rounds or ending differ from an `earlier` side of its session. */
export function checkSession(side: AnySide, earlier: AnySide[]): void {
  const idOf = (one: AnySide): string | undefined =>
    one.kind === "run" ? one.run.session?.id : undefined;
  const id = idOf(side), session = id?.split(" ")[0];
  const other = earlier.findIndex((one) =>
    idOf(one) !== id && idOf(one)?.split(" ")[0] === session
  );
  if (other < 0) return;
  const label = LABELS[other];
  throw new Refusal(
    `it is of the same session as ${label}, but their seed, method, rounds or ending differ`,
    "One of the two was changed after it was recorded.",
  );
}

/** How many values the rounds of these sides hold. */
export function roundsIn(sides: AnySide[]): number {
  let values = 0;
  for (const side of sides) {
    if (side.kind !== "run" || side.run.session === undefined) continue;
    for (const metrics of side.run.lanes.values()) {
      for (const { rounds } of Object.values(metrics)) values += rounds?.length ?? 0;
    }
  }
  return values;
}
