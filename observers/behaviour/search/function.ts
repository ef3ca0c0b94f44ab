/** The phases of one function's replay: load, given cases, types, sweep, and settling. */
import { entriesInForce } from "../../../core/replay/corpus.ts";
import { clipped } from "../../../core/replay/explain_case.ts";
import { whyNotSent } from "../../../core/replay/languages.ts";
import type {
  Absence,
  RecordedFunction,
  Recording,
  Trial,
  Unchecked,
} from "../../../core/replay/model.ts";
import { caseText, parseCase, valuesOf } from "../../../core/replay/steps.ts";
import { taggedIn } from "../../../core/replay/value.ts";
import { count } from "../../../core/wording.ts";
import type { Loaded, LoadProblem } from "../workers/mod.ts";
import { distinct } from "../cases/parts.ts";
import { vocabularyOf } from "../cases/vocabulary.ts";
import { fitted } from "./examples.ts";
import { Explorer } from "./explore.ts";
import { Ledger } from "./ledger.ts";
import type { Job, ReplayOptions, RunningSide } from "./job.ts";
import { type Question, type Row, Runner } from "./runner.ts";
import { Search } from "./search.ts";
import type { Settling } from "./settle.ts";

/** Without `--sweep` or `--budget`, generated cases stop after this long. */
export const DEFAULT_BUDGET_MS = 20_000;
/** The share of a function's time that is kept for shrinking and confirming. */
const RESERVE = 0.2;

const ABSENCE: Record<LoadProblem, Absence["kind"]> = {
  "no runtime": "unavailable",
  "no file": "missing",
  "no function": "missing",
  "does not load": "not loading",
  "protocol": "not loading",
};

const UNCALLABLE: Absence = {
  kind: "uncallable",
  reason: "no case can be made for its arguments. Give one with --example",
};

interface Replayed {
  /** One for each side. */
  subjects: RecordedFunction[];
  unchecked: Unchecked[];
  /** Whether a difference that the change does not declare was reproduced. */
  diverged: boolean;
}

export function absenceOf(loaded: Loaded): Absence | undefined {
  return loaded.ok ? undefined : { kind: ABSENCE[loaded.problem], reason: loaded.reason };
}

/** An object of a version 1 corpus may be given by its fields, and other values there would be forged. */
function isFitToVary({ judgement, trials, call }: Row): boolean {
  const mayBeForged = trials[0]!.pin?.coarse &&
    taggedIn(call.flatMap(valuesOf), "object").length > 0;
  return judgement.status === "agreed" && !mayBeForged;
}

/** An invariant that fails has not checked an answer that it should have. Shows the shortest such case. */
function unjudged({ failures }: Runner, trials: Trial[]): string[] {
  const failed = trials.filter((trial) => failures.has(trial));
  const [first] = failed.sort((a, b) => a.input.length - b.input.length);
  if (!first) return [];
  const [input, how] = [first.input, failures.get(first)!].map((text) => clipped(text, 300));
  return [`the invariant failed on ${count(failed.length, "answer")}. For ${input}, ${how}`];
}

export async function replayFunction(
  sides: RunningSide[],
  job: Job,
  options: ReplayOptions,
  shareMs: number,
  later?: Settling["later"],
): Promise<Replayed> {
  const { name, settings, targets, aim, required } = job;
  const runner = new Runner(sides, job, options.signal), ledger = new Ledger(sides.length);
  const implementations = sides.map((side) => side.implementation);
  const result = (absences: (Absence | undefined)[], unchecked: Unchecked[] = []): Replayed => ({
    subjects: targets.map(({ words }, side) => ({
      name,
      settings,
      target: words,
      absent: absences[side],
      unsent: ledger.unsent,
      trials: ledger.trials[side]!,
    })),
    unchecked,
    diverged: !settings.intended &&
      ledger.differing.values().some((row) => runner.differenceOf(row)?.confirmed),
  });

  const loaded = await Promise.all(
    sides.map(({ driver }, side) => driver.load(targets[side]!.target)),
  );
  const described = loaded.flatMap((each, side) =>
    each.ok ? [{ ...each.description, language: implementations[side]!.language }] : []
  );
  if (described.length < sides.length) return result(loaded.map(absenceOf));
  aim?.loaded(loaded.slice(1).flatMap((each) => each.ok ? each.ran : []));
  // A pattern that only one side has is tried first, so it must not be given to the other.
  const others = aim?.patterns.filter((it) =>
    !described.some((side) => side.patterns.includes(it))
  );
  for (const side of aim ? described : []) {
    side.literals = [...aim!.literals, ...side.literals];
    side.patterns = [...side.patterns, ...others!];
  }

  const explorer = new Explorer(runner, described, vocabularyOf(described, []).names);
  const search = new Search(runner, explorer, ledger, options), { menu } = explorer;
  await explorer.start([]);

  // The corpus, then the user's cases. Only a budget that the user set can cut these short.
  const start = performance.now();
  const cutOff = options.budgetMs === undefined || required?.length ? Infinity : start + shareMs;
  const pinned = entriesInForce(options.corpus ?? [], name, implementations)
    .map(({ input, expected, versions, coarse }): Question => (
      { call: parseCase(input), origin: "corpus", pin: { expected, versions, coarse } }
    ));
  for (const { target } of targets) {
    target.stored = pinned.some(({ pin }) => pin!.coarse) || undefined;
  }
  const held = await search.runGiven(pinned, false, cutOff);
  // With no sweep, one given case is asked alone: that is how a witness is rerun.
  const documented = options.sweep === 0 && job.examples.length > 0
    ? []
    : aim?.examples(described) ?? described.flatMap((side) => side.examples);
  const examples = distinct(
    [...job.examples, ...documented].map((steps) => fitted(steps, menu)).filter((it) =>
      it !== undefined
    ),
    caseText,
  );
  const given = await search.runGiven(
    examples.map((call) => ({ call, origin: "given" })),
    true,
    cutOff,
  );
  const languages = implementations.map(({ language }) => language);
  const sendable = [...pinned.map(({ call }) => call), ...examples].filter((call) =>
    !whyNotSent(call, languages)
  );
  const unrun = sendable.length - held.length - given.length;

  if (options.sweep !== 0) {
    // A case that the sides reject, as documentation often shows one, says nothing of the types.
    const accepted = [...given, ...held.filter(isFitToVary)]
      .filter(({ trials }) => trials.some(({ outcome }) => outcome.kind === "returned"));
    const seeds = (accepted.length > 0 ? accepted : given).map(({ call }) => call);
    // Slow examples must not use up all the time for varying them, unless the user has set the time.
    const least = options.budgetMs === undefined ? performance.now() + RESERVE * shareMs : 0;
    const deadline = Math.max(least, start + (1 - RESERVE) * shareMs);
    if (await search.prepare(seeds)) {
      await search.sweep(vocabularyOf(described, seeds, aim?.mentions), seeds, deadline);
    } else if (ledger.cases === 0) return result(sides.map(() => UNCALLABLE));
  }
  for (const { input, outcome } of aim?.variants ? [...ledger.trials[0]!] : []) {
    const main = outcome.kind === "returned" && menu.openMain(parseCase(input));
    const calls = main ? aim!.variants!(main.given, described).map((it) => main.with(it)!) : [];
    if (calls.length === 0) continue;
    await search.runGiven(calls.map((call) => ({ call, origin: "given" })), false, Infinity);
    break;
  }
  await search.settle(Math.max(start + shareMs, performance.now() + RESERVE * shareMs), later);

  const reasons = [
    ...unrun > 0 ? [`the budget ran out before ${count(unrun, "given case")}`] : [],
    ...unjudged(runner, ledger.trials.flat()),
  ];
  return result([], reasons.map((reason) => ({ subject: name, reason })));
}

/** Replays `jobs` in turn. Time that one does not need goes to the rest. The caller closes the drivers. */
export async function replay(
  sides: RunningSide[],
  jobs: Job[],
  options: ReplayOptions,
): Promise<Recording[]> {
  const { seed, flags, sweep, budgetMs = sweep === undefined ? DEFAULT_BUDGET_MS : Infinity } =
    options;
  const deadline = performance.now() + budgetMs, replayed: Replayed[] = [];
  for (const [turn, job] of jobs.entries()) {
    const shareMs = Math.max(0, deadline - performance.now()) / (jobs.length - turn);
    replayed.push(await replayFunction(sides, job, options, shareMs));
  }
  const unchecked = replayed.flatMap((each) => each.unchecked);
  return sides.map(({ implementation }, side) => ({
    side: implementation,
    seed,
    flags,
    unchecked,
    functions: replayed.map(({ subjects }) => subjects[side]!),
  }));
}
