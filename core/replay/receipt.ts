/**
 * The receipt of a replay, `crosscheck.replay.v1`: counts and witnesses, not every case. `hash` is
 * the digest of all the other members.
 */
import { type Edition, NEWEST } from "../edition.ts";
import { float, type JsonNumber, toDouble } from "../json/value.ts";
import { digest } from "../json/writer.ts";
import type { Gate } from "../verdict/gate.ts";
import { HONESTY, type IntactVerdict, overall } from "../verdict/verdict.ts";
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
};

export type ReplayReceipt = Omit<ReplayFindings, "functions"> & {
  schema: string;
  verdict: IntactVerdict;
  passed: boolean;
  functions: JudgedFunction[];
  honesty: string;
  hash: string;
};

export function receiptOf(found: ReplayFindings): ReplayReceipt {
  const { gate, tolerance, inputs, unchecked } = found;
  const functions = found.functions.map((findings) => conclude(findings, inputs, gate));
  const { nowFail = [], unchecked: uncheckedTests = [] } = judgeSuites(inputs) ?? {};
  const open = [...unchecked, ...uncheckedTests];
  const verdict = overall([
    ...functions,
    ...nowFail.map(() => ({ verdict: "DIVERGENT" as const })),
    ...open.map(() => ({ verdict: "INCOMPARABLE" as const })),
  ]);
  // Only a change can rightly have no function to compare.
  const excusable = gate === "regression" && (functions.length > 0 || !!rolesOf(inputs));
  const passed = functions.every((it) => it.passed) && nowFail.length === 0 &&
    (excusable || (functions.length > 0 && open.length === 0));
  const body = { verdict, passed, gate, tolerance, inputs, functions, unchecked, honesty: HONESTY };
  const whole = { schema: REPLAY_SCHEMA, ...body };
  return { ...whole, hash: digest(whole) };
}

function findingsOfAll(
  recordings: Recording[],
  edition: Edition,
  tolerance?: JsonNumber,
): Findings[] {
  const sides = recordings.map(({ side }) => side);
  const byName = recordings.map(({ functions }) => new Map(functions.map((it) => [it.name, it])));
  return [...new Set(byName.flatMap((subjects) => [...subjects.keys()]))].map((name) =>
    findingsOf(byName.map((subjects) => subjects.get(name)), sides, edition, tolerance)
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
  });
}

/** The witnesses that a comparison of these recordings reports. */
export function witnessesOf(
  recordings: Recording[],
): (Witness & { function: string })[] {
  return findingsOfAll(recordings, NEWEST).flatMap(({ name, witnesses }) =>
    witnesses.map((witness) => ({ function: name, ...witness }))
  );
}
