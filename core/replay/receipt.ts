/**
 * The receipt of a replay, `crosscheck.replay.v1`: counts and witnesses, not every case. `hash` is
 * the digest of all the other members.
 */
import { type Edition, NEWEST } from "../edition.ts";
import { float, type JsonNumber, toDouble } from "../json/value.ts";
import { digest } from "../json/writer.ts";
import type { Gate } from "../verdict/gate.ts";
import { HONESTY, type IntactVerdict, overall } from "../verdict/verdict.ts";
import { Refusal } from "../refusal.ts";
import type { RecordedChange } from "./change.ts";
import { Excuses } from "./excuses.ts";
import { judgeChange, type JudgedChange, partsOfChange } from "./judge_change.ts";
import { findingsOf } from "./findings.ts";
import type { Implementation, Recording, Unchecked } from "./model.ts";
import { conclude, type Findings, type JudgedFunction, rolesOf, type Witness } from "./status.ts";
import { judgeSuites } from "./suite.ts";

export const REPLAY_SCHEMA = "crosscheck.replay.v1";

/** A side, with the terminal of its recording. */
export type ReplayInput = Implementation & Pick<Recording, "seed" | "flags" | "tests"> & {
  hash: string;
};

/** All that the verdict follows from. */
type ReplayFindings = {
  gate: Gate;
  /** The caller's, which replaces each function's own. */
  tolerance?: JsonNumber;
  inputs: ReplayInput[];
  functions: Findings[];
  unchecked: Unchecked[];
  change?: RecordedChange;
};

export type ReplayReceipt = Omit<ReplayFindings, "functions" | "change"> & {
  change?: JudgedChange;
  schema: string;
  verdict: IntactVerdict;
  passed: boolean;
  functions: JudgedFunction[];
  honesty: string;
  hash: string;
};

/** The parts of a verdict that has no changed lines to go by. */
function partsOfSides(
  { gate, inputs, unchecked }: ReplayFindings,
  functions: JudgedFunction[],
  edition: Edition,
): { verdict: IntactVerdict; passed: boolean }[] {
  const { nowFail = [], unchecked: uncheckedTests = [] } = judgeSuites(inputs) ?? {};
  return [
    ...functions,
    ...nowFail.map(() => ({ verdict: "DIVERGENT" as const, passed: false })),
    ...[...unchecked, ...uncheckedTests].map(() => (
      { verdict: "INCOMPARABLE" as const, passed: edition < 3 && gate === "regression" }
    )),
  ];
}

export function receiptOf(found: ReplayFindings, edition: Edition): ReplayReceipt {
  const { gate, tolerance, inputs, unchecked } = found;
  if (found.change && (edition < 3 || rolesOf(inputs)?.[0] !== 0)) {
    throw new Refusal("a change is judged from base's recording and then head's, since edition 3");
  }
  const change = found.change && judgeChange(found.change, found.functions);
  const terms = { gate, edition, inChange: change !== undefined };
  const functions = found.functions.map((findings) => conclude(findings, inputs, terms));
  const parts = change
    ? partsOfChange(change, functions, unchecked, gate)
    : partsOfSides(found, functions, edition);
  // Only a change can rightly have nothing to compare.
  const isEnough = (change ? parts : functions).length > 0 ||
    (gate === "regression" && !!rolesOf(inputs));
  const verdict = overall(parts), passed = isEnough && parts.every((it) => it.passed);
  const body = { verdict, passed, gate, tolerance, inputs, functions, unchecked, change };
  const whole = { schema: REPLAY_SCHEMA, ...body, honesty: HONESTY };
  return { ...whole, hash: digest(whole) };
}

function changeOf(recordings: Recording[]): RecordedChange | undefined {
  return recordings.find(({ change }) => change)?.change;
}

function findingsOfAll(
  recordings: Recording[],
  edition: Edition,
  tolerance?: JsonNumber,
): Findings[] {
  const sides = recordings.map(({ side }) => side);
  const change = changeOf(recordings), excuses = change && new Excuses(change);
  const byName = recordings.map(({ functions }) => new Map(functions.map((it) => [it.name, it])));
  return [...new Set(byName.flatMap((subjects) => [...subjects.keys()]))].map((name) =>
    findingsOf(byName.map((subjects) => subjects.get(name)), sides, edition, tolerance, excuses)
  );
}

export function judgeRecordings(
  sides: { hash: string; recording: Recording }[],
  gate: Gate,
  edition: Edition,
  given?: JsonNumber,
): ReplayReceipt {
  // Always a float, so that `0`, `0.0` and `0%` give one receipt.
  const tolerance = given === undefined ? undefined : float(Math.abs(toDouble(given)));
  const recordings = sides.map(({ recording }) => recording);
  const unchecked = recordings.flatMap((recording) => recording.unchecked ?? []);
  return receiptOf({
    gate,
    tolerance,
    inputs: sides.map(({ hash, recording: { side, seed, flags, tests } }) => (
      { ...side, seed, flags, tests, hash }
    )),
    functions: findingsOfAll(recordings, edition, tolerance),
    unchecked: [...new Map(unchecked.map((item) => [digest(item), item])).values()],
    change: changeOf(recordings),
  }, edition);
}

/** The witnesses that a comparison of these recordings reports. */
export function witnessesOf(
  recordings: Recording[],
): (Witness & { function: string })[] {
  return findingsOfAll(recordings, NEWEST).flatMap(({ name, witnesses }) =>
    witnesses.map((witness) => ({ function: name, ...witness }))
  );
}
