/** What a replay adds to its corpus. */
import { judgeCase, settled } from "../../../core/replay/case.ts";
import type { CorpusEntry } from "../../../core/replay/corpus.ts";
import type { Recording, Trial, Versions } from "../../../core/replay/model.ts";
import { isAnswer } from "../../../core/replay/outcome.ts";
import { witnessesOf } from "../../../core/replay/receipt.ts";
import { rulesOf } from "../../../core/replay/status.ts";
import { valueText } from "../../../core/replay/value.ts";
import { listed } from "../../../core/wording.ts";

/** How many agreeing cases are kept of a function. */
const AGREEING = 3;

/** An entry for each reported witness. It expects an outcome only if a side is supported, or is base. */
export function witnessEntries(recordings: Recording[], versions?: Versions): CorpusEntry[] {
  const { seed } = recordings[0]!, base = recordings.findIndex(({ side }) => side.role === "base");
  return witnessesOf(recordings).filter(({ origin }) => origin !== "corpus").map((witness) => {
    const { input, origin, kind, sides, supported } = witness;
    const trusted = sides[supported[0] ?? base];
    const outcome = trusted && settled({ input, origin, ...trusted });
    const suspects = recordings.filter((_, at) =>
      !supported.includes(at) && at !== base && sides[at]!.outcome.kind !== "refused"
    ).map(({ side }) => side.name);
    const ally = recordings[supported[0] ?? base]?.side.name;
    return {
      function: witness.function,
      input,
      from: origin === "given" ? "a given case" : `seed ${seed}`,
      protects: `${listed(suspects)} differed${ally ? ` from ${ally}` : ""} (${kind})`,
      ...outcome && isAnswer(outcome) && { expected: outcome, versions },
    };
  });
}

/**
 * The witnesses, and a few agreeing cases for each function that the corpus does not know yet. A
 * function that changed on purpose is held to what head does.
 */
export function changeEntries(recordings: Recording[]): CorpusEntry[] {
  const [base, head] = recordings as [Recording, Recording], sides = [base.side, head.side];
  const witnesses = witnessEntries(recordings);
  return head.functions.flatMap((subject, at) => {
    const { name, settings, trials } = subject;
    const own = witnesses.filter((entry) => entry.function === name);
    const entryOf = (trial: Trial, protects: string): CorpusEntry => ({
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
    const answers = new Map<string, CorpusEntry>();
    for (const { trial, status } of trials.some(({ pin }) => pin) ? [] : judged) {
      const { outcome } = trial;
      if (status !== "agreed" || outcome.kind !== "returned") continue;
      answers.set(valueText(outcome.value), entryOf(trial, "what base and head agreed on"));
    }
    return [...settings.intended ? meant : own, ...[...answers.values()].slice(0, AGREEING)];
  });
}
