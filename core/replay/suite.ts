/** What the repository's own tests show of a change. They can fail it, but never pass it. */
import { count, few } from "../wording.ts";
import type { Implementation, Suite, SuiteRun, Unchecked } from "./model.ts";
import { rolesOf } from "./status.ts";

export interface SuiteFindings {
  command: string;
  /** What failed in each of two or more runs at head, and in none at base. */
  nowFail: string[];
  failedBefore: string[];
  /** What failed at base, and not at head. */
  mended: string[];
  /** What failed only at head, but not twice. */
  unsteady: string[];
  unchecked: Unchecked[];
}

/** Stands for the tests of a command that fails and names none. */
const WHOLE = "the command as a whole";

function failuresOf({ problem, failed }: SuiteRun): string[] {
  return problem === undefined ? [] : failed.length > 0 ? failed : [WHOLE];
}

export function judgeSuites(
  sides: readonly (Pick<Implementation, "role"> & { tests?: Suite })[],
): SuiteFindings | undefined {
  const [base, head] = rolesOf(sides)?.map((side) => sides[side]!.tests) ?? [];
  const command = (head ?? sides.find(({ tests }) => tests)?.tests)?.command;
  if (command === undefined) return undefined;
  const none = { command, nowFail: [], failedBefore: [], mended: [], unsteady: [] };
  const notCompared = (reason: string): SuiteFindings => ({
    ...none,
    unchecked: [{ subject: "the tests", reason }],
  });
  if (!base?.runs.length || !head?.runs.length || base.command !== command) {
    return notCompared("base and head did not both run the same command");
  }
  const before = new Set(base.runs.flatMap(failuresOf));
  const after = new Set(head.runs.flatMap(failuresOf));
  if (after.size > 0 && before.size > 0 && (before.has(WHOLE) || after.has(WHOLE))) {
    const { problem } = [...base.runs, ...head.runs].find((run) => failuresOf(run)[0] === WHOLE)!;
    return notCompared(
      `they fail at head and failed before too, and cannot be told apart: ${problem}`,
    );
  }
  const fresh = [...after].filter((name) => !before.has(name)),
    runs = head.runs.map((run) => new Set(failuresOf(run)));
  const isSteady = (name: string): boolean => runs.length > 1 && runs.every((run) => run.has(name));
  const flaky = fresh.filter((name) => !isSteady(name));
  return {
    command,
    nowFail: fresh.filter(isSteady),
    failedBefore: [...after].filter((name) => before.has(name)),
    mended: [...before].filter((name) => !after.has(name)),
    unsteady: flaky,
    unchecked: flaky.length === 0 ? [] : [{
      subject: count(flaky.length, "test"),
      reason: `${few(flaky, 3)} failed at head, but not twice`,
    }],
  };
}
