/** Puts given cases to named functions at base and at head. */
import { judgeCase, type Judgement, settled } from "../../core/replay/case.ts";
import type { Recording, Trial } from "../../core/replay/model.ts";
import type { Outcome } from "../../core/replay/outcome.ts";
import { rulesOf } from "../../core/replay/status.ts";
import { type Case, caseText } from "../../core/replay/steps.ts";
import { withCheckout } from "./project/checkout.ts";
import { record } from "./mod.ts";
import { type Request, ROLES } from "./request.ts";
import { unaffected } from "./project/selection.ts";

export interface Probe {
  /** `PATH:FUNCTION`, from the repository's top. */
  function: string;
  case: Case;
}

export type Probed =
  /** A difference has reproduced if `judgement` is `differs` and `confirmed`. */
  | { name: string; trials: Trial[]; base: Outcome; head: Outcome; judgement: Judgement }
  /** Why it was not run. */
  | { problem: string };

function resultOf(probe: Probe, recordings: Recording[]): Probed {
  const name = probe.function, path = name.slice(0, name.lastIndexOf(":"));
  const named = (wanted: (name: string) => boolean) =>
    recordings.flatMap(({ functions }) => functions.find((each) => wanted(each.name)) ?? []);
  const own = named((each) => each === name);
  // A module that does not load stands for its functions, and a default export has two names.
  const subjects = own.length > 0 ? own : named((each) => [path, `${path}:default`].includes(each));
  const absent = subjects.findIndex((subject) => subject.absent), input = caseText(probe.case);
  if (absent >= 0) return { problem: `${ROLES[absent]}: ${subjects[absent]!.absent!.reason}` };
  const trials = subjects.flatMap(({ trials }) =>
    trials.find((each) => each.input === input) ?? []
  );
  if (trials.length < 2) {
    const reason = subjects[0]?.unsent?.find(({ reason }) => reason.startsWith("a side"))?.reason;
    return { problem: reason ?? "it was not run" };
  }
  const rules = rulesOf(subjects[0]!, recordings.map(({ side }) => side));
  return {
    name: subjects[0]!.name,
    trials,
    base: settled(trials[0]!),
    head: settled(trials[1]!),
    judgement: judgeCase(trials, rules),
  };
}

/**
 * Replays the functions that `probes` name, with their cases as seeds of the sweep. `results` are in
 * the order of `probes`. If no probe names a file of the repository, there are no `recordings`.
 */
export function probeChange(
  request: Omit<Request, "only" | "given">,
  probes: readonly Probe[],
): Promise<{ recordings: Recording[]; results: Probed[] }> {
  return withCheckout(request, async (checkout) => {
    const sound = probes.filter((probe) => unaffected(probe.function, checkout));
    const given = new Map(
      [...Map.groupBy(sound, (probe) => probe.function)]
        .map(([name, own]) => [name, own.map((probe) => probe.case)]),
    );
    const only = [...given.keys()];
    const recordings = only.length > 0 ? await record(checkout, { ...request, only, given }) : [];
    const problem =
      "it names no function in a Python, JavaScript or TypeScript file of the repository";
    const results = probes.map((probe) =>
      sound.includes(probe) ? resultOf(probe, recordings) : { problem }
    );
    return { recordings, results };
  });
}
