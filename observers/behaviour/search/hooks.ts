/** Calls the user's `valid`, `generate`, `invariant` and `versions`. */
import { isObject } from "../../../core/json/value.ts";
import { brief } from "../../../core/json/writer.ts";
import { string, tableOf } from "../../../core/members.ts";
import type { Versions } from "../../../core/replay/model.ts";
import type { Outcome } from "../../../core/replay/outcome.ts";
import { callsTarget, type Case, isLeftOut, readCase } from "../../../core/replay/steps.ts";
import { tagOf, type Value } from "../../../core/replay/value.ts";
import { CannotRun } from "../../../host/exit.ts";
import { itemsOf } from "../cases/parts.ts";
import type { Hook } from "./job.ts";
import { asUsage } from "../usage.ts";

/** A hook's limit, from that of a side's call. Generous, since one that is cut off leaves a case unjudged. */
export function hookTimeoutMs(callMs = 1000): number {
  return Math.max(1000, 10 * callMs);
}

async function ask({ driver, target, timeoutMs }: Hook, cases: Case[]): Promise<Outcome[]> {
  if (cases.length === 0) return [];
  const answers = await driver.call(target, cases, { timeoutMs });
  return answers.map(({ outcome }) => outcome);
}

function failureOf(hook: Hook, outcome: Outcome): string {
  const what = outcome.kind === "returned"
    ? `returned ${brief(outcome.value)}, not true or false`
    : outcome.kind === "threw"
    ? `threw ${outcome.error}: ${outcome.message}`
    : "reason" in outcome
    ? `did not answer: ${outcome.reason}`
    : `took more than ${hook.timeoutMs / 1000} s. Raise --timeout`;
  return `${hook.name} ${what}`;
}

function valueOf(hook: Hook, outcome: Outcome): Value {
  if (outcome.kind === "returned") return outcome.value;
  throw new CannotRun(failureOf(hook, outcome));
}

/** A case is valid if `valid` returns something true. Throwing, as an `assert` does, is a no. */
export async function areValid(hook: Hook | undefined, cases: Case[]): Promise<boolean[]> {
  if (hook === undefined) return cases.map(() => true);
  return (await ask(hook, cases)).map((outcome) => {
    if (outcome.kind === "threw") return false;
    const value = valueOf(hook, outcome);
    return tagOf(value) !== "undefined" && itemsOf(value)?.length !== 0 && Boolean(value);
  });
}

export async function generated(hook: Hook, seeds: number[]): Promise<Case[]> {
  const outcomes = await ask(hook, seeds.map((seed) => [{ args: [seed] }]));
  return outcomes.map((outcome) => {
    const value = valueOf(hook, outcome);
    const plain = isObject(value) && value.args ? { ...value, args: itemsOf(value.args) } : value;
    return asUsage(hook.name, () => readCase(itemsOf(value) ?? plain, "what it returned"));
  });
}

/** For each answer, whether the invariant accepts it or how it failed. With neither, it declined to say. */
export async function accepted(
  hook: Hook,
  answers: { call: Case; value: Value }[],
): Promise<{ holds?: boolean; failure?: string }[]> {
  const cases = answers.map(({ call, value }) =>
    call.with(-1, { ...call.at(-1)!, args: [value, ...call.at(-1)!.args] })
  );
  const outcomes = await ask(hook, cases);
  const isAccepted = (call: Case): boolean =>
    outcomes.some((it, at) => answers[at]!.call === call && "value" in it && it.value === true);
  return outcomes.map((outcome, at) => {
    const { call } = answers[at]!, step = call.at(-1)!;
    // If it accepts no side's answer, it may not know the default of an argument that was left out.
    if (!callsTarget(step) || (step.args.some(isLeftOut) && !isAccepted(call))) return {};
    if (outcome.kind === "returned") {
      const { value } = outcome;
      if (typeof value === "boolean") return { holds: value };
      if (value === null || tagOf(value) === "undefined") return {};
    }
    return { failure: failureOf(hook, outcome) };
  });
}

export async function versionsFrom(hook: Hook): Promise<Versions> {
  const value = valueOf(hook, (await ask(hook, [[{ args: [] }]]))[0]!);
  return asUsage(hook.name, () => tableOf(string)(value, "what it returned"));
}
