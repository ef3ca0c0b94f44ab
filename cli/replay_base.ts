/** `replay --base`: from the options to the recordings of a change, and what they add to a corpus. */
import { dirname } from "node:path";
import { judgeCase, settled } from "../core/replay/case.ts";
import type { Entry } from "../core/replay/corpus.ts";
import type { Recording, Trial } from "../core/replay/model.ts";
import { isAnswer } from "../core/replay/outcome.ts";
import { rulesOf } from "../core/replay/status.ts";
import { valueText } from "../core/replay/value.ts";
import { CannotRun } from "../host/exit.ts";
import { interruptible } from "../host/signals.ts";
import { replayChange, type Request } from "../observers/behaviour/base/mod.ts";
import { STATE } from "../observers/behaviour/drivers/mod.ts";
import type { FunctionPlan, Plan } from "../observers/behaviour/plan.ts";
import { witnessEntries } from "./replay_corpus.ts";
import { withProgress } from "./replay_report.ts";

const AGREEING = 3;

type Asked = Omit<Request, "folder" | "only" | "given" | "plan">;

/** `given` is what the options say of cases and tolerance. */
export async function observeChange(
  only: string[],
  asked: Asked,
  { plans, path, given }: { plans: Plan; path?: string; given: FunctionPlan },
): Promise<Recording[]> {
  const { examples = [], ...settings } = given;
  if (examples.length > 0 && (only.length !== 1 || !/\.\w+:[^/]+$/.test(only[0]!))) {
    throw new CannotRun(
      "with --base, --example and --cases need one PATH:FUNCTION to give them to",
    );
  }
  const functions = [...plans.functions].map(([name, own]) =>
    [name, { ...own, ...settings }] as const
  );
  const plan = {
    common: { ...plans.common, ...settings },
    functions: new Map(functions),
    folder: dirname(path ?? "."),
  };
  return await interruptible(
    "interrupted; nothing was written",
    (signal) =>
      withProgress((progress) =>
        replayChange({
          ...asked,
          ...{ folder: Deno.cwd(), only, plan, signal, progress },
          given: new Map(examples.length > 0 ? [[only[0]!, examples]] : []),
        })
      ),
  );
}

/**
 * The witnesses, and a few agreeing cases for each function that the corpus does not know yet. A
 * function that changed on purpose is held to what head does.
 */
export function changeEntries(recordings: Recording[]): Entry[] {
  const [base, head] = recordings as [Recording, Recording], sides = [base.side, head.side];
  const witnesses = witnessEntries(recordings);
  return head.functions.flatMap((subject, at) => {
    const { name, settings, trials } = subject;
    const own = witnesses.filter((entry) => entry.function === name);
    const entryOf = (trial: Trial, protects: string): Entry => ({
      function: name,
      input: trial.input,
      from: trial.origin === "generated" ? `seed ${head.seed}` : "a given case",
      protects,
      expected: settled(trial),
    });
    const judged = trials.flatMap((trial, turn) => {
      if (!trial.reruns && trial.origin !== "corpus") return [];
      return {
        trial,
        ...judgeCase([base.functions[at]!.trials[turn]!, trial], rulesOf(subject, sides)),
      };
    });
    if (judged.some(({ status }) => status === "unstable")) return [];
    const meant = judged.filter(({ trial, status }) =>
      status === "differs" && isAnswer(settled(trial)) &&
      (trial.origin === "corpus" || own.some(({ input }) => input === trial.input))
    ).map(({ trial }) => entryOf(trial, "a change made on purpose"));
    const answers = new Map<string, Entry>();
    for (const { trial, status } of trials.some(({ pin }) => pin) ? [] : judged) {
      const { outcome } = trial;
      if (status !== "agreed" || outcome.kind !== "returned") continue;
      answers.set(valueText(outcome.value), entryOf(trial, "what base and head agreed on"));
    }
    return [...settings.intended ? meant : own, ...[...answers.values()].slice(0, AGREEING)];
    // An object's captured state would not outlive a change to its class.
  }).filter(({ input }) => !input.includes(`"${STATE}":`));
}
