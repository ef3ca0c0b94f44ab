/** Replays the functions of a change in turn, nearest first, under one budget. */
import { join } from "node:path";
import { settled } from "../../../core/replay/case.ts";
import type { Absence, RecordedFunction, Unchecked } from "../../../core/replay/model.ts";
import { clipped } from "../../../core/replay/explain_case.ts";
import type { Case } from "../../../core/replay/value.ts";
import { count } from "../../../core/wording.ts";
import type { Changes, Replayable, SourceLanguage } from "../changes/mod.ts";
import type { Job } from "../job.ts";
import { NO_PLAN, planFor } from "../plan.ts";
import { absenceOf, replayFunction } from "../replay.ts";
import type { Session } from "../session.ts";
import { Coverage } from "./aim.ts";
import { type Checkout, type Request, ROLES } from "./request.ts";
import { nameOf, namesOf } from "./selection.ts";
import { Sides } from "./sides.ts";

/** Without `--budget`: the time for each function, and the least and the most for them all. */
const EACH_MS = 2000, LEAST_MS = 12_000, MOST_MS = 120_000;

const OVERRUN = 3;

type Twins = Pick<Replayable, "language" | "base" | "head" | "aliases">;

/** One that changed itself gets twice the time of one that only uses what did. */
function weightOf({ distance }: Replayable): number {
  return distance === 0 ? 2 : 1;
}

/** A refusal is no divergence. But where base answered, it hides just what the change did. */
function newlyRefused([base, head]: RecordedFunction[]): Unchecked[] {
  const refused = head!.trials.flatMap((trial, at) => {
    const outcome = settled(trial), answered = settled(base!.trials[at]!).kind === "returned";
    return answered && outcome.kind === "refused" ? { ...trial, why: outcome.reason } : [];
  });
  const [first] = refused.sort((a, b) => a.input.length - b.input.length);
  if (!first) return [];
  const cases = count(refused.length, "case"), shown = clipped(`${first.input}: ${first.why}`, 600);
  return [{ subject: head!.name, reason: `head refused ${cases} that base answered, as ${shown}` }];
}

export class Functions {
  readonly sides: Sides;
  /** For each function, its subject on each side. */
  readonly subjects: RecordedFunction[][] = [];
  readonly unchecked: Unchecked[] = [];
  readonly #session: Session;
  readonly #checkout: Checkout;
  readonly #request: Request;
  /** Whether each module that has been tried, by its path at head, loads on both sides. */
  readonly #loads = new Map<string, boolean>();

  constructor(session: Session, checkout: Checkout, request: Request) {
    this.sides = new Sides(session, checkout, request);
    this.#session = session;
    this.#checkout = checkout;
    this.#request = request;
  }

  /** Tries a module once. One that does not load stands for all its functions. */
  async loads(language: SourceLanguage, paths: string[], needed = true): Promise<boolean> {
    const name = paths[1]!;
    if (this.#loads.has(name)) return this.#loads.get(name)!;
    const absences = await this.sides.absences(language, paths);
    const fails = absences.some((absence) => absence && absence.kind !== "missing");
    // A script that never could be imported says nothing of the change.
    if (fails && !needed && absences[0]) return false;
    this.#loads.set(name, !fails);
    if (fails) this.#note(name, language, {}, absences);
    return !fails;
  }

  /** Functions that only one side seems to have. Gives those that both have after all. */
  async confirmOneSided({ gone, added }: Changes): Promise<Twins[]> {
    const both: Twins[] = [];
    for (const twins of gone.map((each) => ({ ...each, aliases: [] }))) {
      const { language, base, head } = twins, paths = [base.path, head.path];
      if (!await this.loads(language, paths)) continue;
      const sides = await this.sides.of(language, paths), { targets, settings } = this.#job(twins);
      const loaded = await Promise.all(
        sides.map(({ driver }, at) => driver.load(targets[at]!.target)),
      );
      if (loaded[0]!.ok && loaded[1]!.ok) both.push(twins);
      else if (loaded[0]!.ok) this.#note(nameOf(head), language, settings, loaded.map(absenceOf));
    }
    for (const place of added) {
      const absence: Absence = { kind: "missing", reason: "it is new" };
      this.#note(nameOf(place), undefined, {}, [absence, undefined]);
    }
    return both;
  }

  /** `held` are functions that only the corpus asks for, and get no sweep. */
  async replay(
    functions: Replayable[],
    held: Replayable[],
    captured?: Map<Replayable, Case[]>,
  ): Promise<void> {
    const { sweep, given } = this.#request, coverage = new Coverage();
    const usual = Math.min(MOST_MS, Math.max(LEAST_MS, EACH_MS * functions.length));
    const { budgetMs = sweep === undefined ? usual : Infinity } = this.#request;
    const start = performance.now(), ran: [Replayable, RecordedFunction][] = [];
    let weights = functions.reduce((sum, each) => sum + weightOf(each), 0);
    for (const each of [...functions, ...held]) {
      const { language, base, head } = each, paths = [base.path, head.path];
      const isHeld = held.includes(each), spent = performance.now() - start;
      const shareMs = isHeld
        ? Infinity
        : Math.max(EACH_MS / 2, (budgetMs - spent) * weightOf(each) / weights);
      weights -= weightOf(each);
      const own = namesOf(each).flatMap((name) => given?.get(name) ?? []);
      // Starting processes and confirming witnesses may go beyond the budget, but not without end.
      if (spent > OVERRUN * budgetMs && own.length === 0 && !isHeld) {
        const reason = `the budget of ${count(budgetMs / 1000, "second")} ran out. Raise --budget`;
        this.unchecked.push({ subject: nameOf(head), reason });
        continue;
      }
      if (!await this.loads(language, paths, !isHeld)) continue;
      const job = this.#job(each), { plan } = this.#request;
      const found = [...each.examples.map((example) => example.case), ...captured?.get(each) ?? []];
      const { subjects, unchecked } = await replayFunction(
        await this.sides.of(language, paths),
        {
          ...job,
          examples: [...own, ...job.examples],
          insisted: own,
          hooks: plan ? await this.#session.hooks(planFor(plan, namesOf(each)), plan.folder) : {},
          aim: coverage.aim(each, found),
        },
        isHeld ? { ...this.#request, sweep: 0 } : this.#request,
        shareMs,
      );
      const isNone = subjects.every(({ absent }) => absent?.kind === "missing");
      if (isNone && (isHeld || each.kind === "made")) continue;
      this.subjects.push(subjects.map((subject) => ({ ...subject, language })));
      this.unchecked.push(...unchecked, ...newlyRefused(subjects));
      ran.push([each, this.subjects.at(-1)![1]!]);
    }
    for (const [each, subject] of ran) if (!subject.absent) subject.reach = coverage.reach(each);
  }

  #job(twins: Twins): Job {
    const { plan = NO_PLAN, intended = [] } = this.#request, { trees } = this.#checkout;
    const names = namesOf(twins), name = nameOf(twins.head);
    const { compare, tolerance, invariant, examples = [], ...own } = planFor(plan, names);
    const meant = intended.some((given) => names.includes(given)) || own.intended;
    return {
      name,
      targets: ROLES.map((role, side) => ({
        target: { name: twins[role].name, path: join(trees[side]!.root, twins[role].path) },
        words: this.#words(name, side),
      })),
      settings: { compare, tolerance, invariant, intended: meant },
      examples,
      hooks: {},
    };
  }

  /** Commits, since branches move. */
  #words(name: string, side: number): string[] {
    const commit = this.#checkout.commits[side];
    const revision = commit === undefined ? [] : [`--${ROLES[side]}`, commit.slice(0, 12)];
    return side === 0 ? revision : [...revision, name.replace(/^-/, "./-")];
  }

  #note(
    name: string,
    language: SourceLanguage | undefined,
    settings: RecordedFunction["settings"],
    absences: (Absence | undefined)[],
  ): void {
    this.subjects.push(absences.map((absent, side) => (
      { name, settings, language, target: this.#words(name, side), absent, trials: [] }
    )));
  }
}
