/** The entries that `--accept` writes: all that now keeps a change from passing, and can be meant. */
import { NEWEST } from "../edition.ts";
import { judgeCase, settled } from "./case.ts";
import { type Acceptance, labelOfLine } from "./change.ts";
import { Excuses, sortOf } from "./excuses.ts";
import { clipped } from "./explain_case.ts";
import { excuseFor, isWitness, labelOfFile } from "./judge_change.ts";
import type { Recording, Trial } from "./model.ts";
import { judgeRecordings } from "./receipt.ts";
import { programOf } from "./program.ts";
import { spell } from "./spell.ts";
import { rulesOf } from "./status.ts";
import { parseCase } from "./steps.ts";
import type { Language } from "./value.ts";

function exampleOf(name: string, trials: Trial[], language: Language): string {
  const [before, after] = trials.map(settled).map((outcome) => {
    if (outcome.kind === "returned") return clipped(spell(outcome.value, language), 100);
    return outcome.kind === "threw" ? `throws ${outcome.error}` : outcome.kind;
  });
  const call = programOf(name, parseCase(trials[0]!.input), language)
    .filter((line) => !/^(import|from) /.test(line)).join("; ").replace(/;(?=;|$)/g, "");
  return `${clipped(call, 200)}: ${before} → ${after}`;
}

/** One entry for each reproduced difference that no simpler one covers. */
function differences([base, head]: Recording[]): Acceptance[] {
  const { lines, accepted } = head!.change!, found: Acceptance[] = [];
  let excuses = new Excuses(head!.change!);
  for (const [at, subject] of head!.functions.entries()) {
    const { name, settings, language = head!.side.language } = subject;
    const rules = rulesOf(subject, [base!.side, head!.side]);
    const rerun = subject.trials.map((trial, turn) => [base!.functions[at]!.trials[turn]!, trial])
      .filter(([, trial]) => trial!.reruns && !settings.intended)
      .sort(([a], [b]) => a!.input.length - b!.input.length);
    for (const trials of rerun) {
      const judged = judgeCase(trials, rules), own = trials[1]!;
      if (judged.status !== "differs" || !judged.confirmed || excuses.excuses(name, judged, own)) {
        continue;
      }
      found.push({
        kind: "difference",
        subject: name,
        example: exampleOf(name, trials, language),
        sort: sortOf(judged, own),
        lines: (own.ran ?? []).map((line) => labelOfLine(lines[line]!)),
      });
      excuses = new Excuses({ lines, accepted: [...accepted, ...found] });
    }
  }
  return found;
}

/** `recordings` are those of base and head. What they already accept is left out. */
export function acceptances(recordings: Recording[]): Acceptance[] {
  const sides = recordings.map((recording) => ({ hash: "", recording }));
  const receipt = judgeRecordings(sides, "regression", NEWEST), change = receipt.change!;
  const open = [
    ...change.lines.filter(({ status }) => status === "unchecked").map(labelOfLine),
    ...receipt.unchecked.filter((it) => it.key && !excuseFor(it, change)).map(labelOfFile),
  ];
  return [
    ...differences(recordings),
    ...receipt.functions.filter(({ status }) => status === "gone")
      .map(({ name }): Acceptance => ({ kind: "difference", subject: name, sort: "gone" })),
    ...(change.tests?.tests ?? []).filter(isWitness)
      .map(({ name, error }): Acceptance => ({ kind: "test", subject: name, example: error })),
    ...[...new Set(open)].map((subject): Acceptance => ({ kind: "unchecked", subject })),
  ];
}
