/** Replays the functions of a change nearest first, under one budget. */
import { join } from "node:path";
import type {
  Absence,
  Implementation,
  RecordedFunction,
  Unchecked,
} from "../../../core/replay/model.ts";
import type { Case } from "../../../core/replay/steps.ts";
import { count } from "../../../core/wording.ts";
import type { Changes, Replayable, SourceLanguage } from "../project/changes/mod.ts";
import type { Aim, Job, ReplayOptions } from "./job.ts";
import { NO_PLAN, planFor } from "../plan.ts";
import { absenceOf, replayFunction } from "./function.ts";
import type { Session } from "../session.ts";
import { type Aims, isNearest } from "./aim.ts";
import { confirmTogether } from "./confirm.ts";
import { DEFAULT_SWEEP } from "./search.ts";
import type { Settling } from "./settle.ts";
import { type Checkout, type Request, ROLES } from "../request.ts";
import { nameOf, namesOf } from "../project/selection.ts";
import { Revisions, type Watched } from "../project/revisions.ts";

/** Without `--budget`: the time for each function and for a mere caller, and the least and the most for them all. */
const EACH_MS = 2000, CALLER_MS = 1000, LEAST_MS = 12_000, MOST_MS = 120_000;

/** Starting processes and confirming witnesses may go beyond a budget that the user set, by this factor. */
const OVERRUN = 3;
/** The cases of all the functions together, and the fewest for one, so that the recordings stay small. */
const ALL_CASES = 150_000, FEWEST_CASES = 200;
/** Another pair of workers is worth starting for this many functions. */
const PER_LANE = 6, MOST_LANES = 8;

type Twins = Pick<Replayable, "language" | "base" | "head" | "aliases">;

/** The nearest get twice the time of a mere caller, and together at least a third of all the time. */
function weigher(functions: Replayable[]): (each: Replayable) => number {
  const nearest = functions.filter(isNearest).length;
  const weight = Math.max(2, (functions.length - nearest) / (2 * Math.max(1, nearest)));
  return (each) => isNearest(each) ? weight : 1;
}

export class Functions {
  /** For each function, its subject on each side. */
  readonly subjects: RecordedFunction[][] = [];
  readonly unchecked: Unchecked[] = [];
  readonly notes: string[] = [];
  readonly #session: Session;
  readonly #checkout: Checkout;
  readonly #request: Request;
  /** Each lane has workers of its own, and takes the next function when it is free. */
  readonly #lanes: Revisions[];
  /** Whether each module that has been tried, by its path at head, loads on both sides. */
  readonly #loads = new Map<string, Promise<boolean>>();

  constructor(
    session: Session,
    checkout: Checkout,
    request: Request,
    watched: Watched,
  ) {
    const lanes = Math.min(MOST_LANES, Math.max(2, navigator.hardwareConcurrency >> 1));
    this.#lanes = Array.from(
      { length: lanes },
      () => new Revisions(session, checkout, request, watched),
    );
    this.#session = session;
    this.#checkout = checkout;
    this.#request = request;
  }

  get implementations(): Implementation[] {
    return this.#lanes[0]!.implementations(this.#lanes.slice(1));
  }

  /** Tries a module once. One that does not load stands for all its functions. */
  loads(language: SourceLanguage, paths: string[], lane = this.#lanes[0]!): Promise<boolean> {
    const name = paths[1]!;
    const tried = async (): Promise<boolean> => {
      const absences = await lane.absences(language, paths);
      const fails = absences.some((absence) => absence && absence.kind !== "missing");
      if (fails) this.#note(name, language, {}, absences);
      return !fails;
    };
    return this.#loads.get(name) ?? this.#loads.set(name, tried()).get(name)!;
  }

  /** Functions that only one side seems to have. Gives those that both have after all. */
  async confirmOneSided({ gone, added }: Changes): Promise<Twins[]> {
    const both: Twins[] = [];
    for (const twins of gone.map((each) => ({ ...each, aliases: [] }))) {
      const { language, base, head } = twins,
        paths = [base.path, head.path],
        subject = nameOf(head);
      if (!await this.loads(language, paths)) {
        const reason = "it seems to be gone, but its module does not load";
        this.unchecked.push({ subject, reason, key: "gone" });
        continue;
      }
      const sides = await this.#lanes[0]!.of(language, paths),
        { targets, settings } = this.#job(twins);
      const loaded = await Promise.all(
        sides.map(({ driver }, at) => driver.load(targets[at]!.target)),
      );
      if (loaded[0]!.ok && loaded[1]!.ok) both.push(twins);
      else if (loaded[0]!.ok) this.#note(subject, language, settings, loaded.map(absenceOf));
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
    aims: Aims,
    captured?: Map<Replayable, Case[]>,
  ): Promise<void> {
    const { sweep, exhaustive, budgetMs: asked } = this.#request, all = [...functions, ...held];
    const usual = Math.min(MOST_MS, Math.max(LEAST_MS, EACH_MS * functions.length));
    const budgetMs = asked ?? (sweep === undefined ? usual : Infinity), start = performance.now();
    const most = Math.min(
      DEFAULT_SWEEP,
      Math.max(FEWEST_CASES, Math.floor(ALL_CASES / functions.length)),
    );
    const lanes = this.#lanes.slice(0, Math.ceil(all.length / PER_LANE)), waiting = all.entries();
    const replayed: RecordedFunction[][] = [], skipped: Replayable[] = [];
    const weightOf = weigher(functions);
    let redundant = 0, weights = functions.reduce((sum, each) => sum + weightOf(each), 0);
    const work = async (lane: Revisions): Promise<void> => {
      const later: Settling["later"] = [];
      for (const [at, each] of waiting) {
        const isHeld = at >= functions.length, spent = performance.now() - start;
        const aim = aims.at(each, [
          ...each.examples.map((it) => it.case),
          ...captured?.get(each) ?? [],
        ]);
        const share = Math.min(1, lanes.length * weightOf(each) / Math.max(1, weights));
        const shareMs = isHeld
          ? Infinity
          : aim.isCaller && aim.isMet() && asked === undefined && sweep === undefined
          ? CALLER_MS
          : Math.max(EACH_MS / 2, (budgetMs - spent) * share);
        weights -= weightOf(each);
        if (spent > OVERRUN * (asked ?? Infinity) && this.#given(each).length === 0 && !isHeld) {
          skipped.push(each);
        } else if (
          aims.isRedundant(each) && !exhaustive && !isHeld && this.#given(each).length === 0
        ) {
          redundant++;
        } else if (await this.loads(each.language, [each.base.path, each.head.path], lane)) {
          const options = { ...this.#request, most, ...isHeld && { sweep: 0 } };
          const { subjects, diverged } = await this.#replayOne(
            each,
            lane,
            aim,
            options,
            shareMs,
            later,
          );
          if (diverged) aims.diverged(each);
          const isNone = subjects.every(({ absent }) => absent?.kind === "missing");
          if (!isNone || !(isHeld || each.kind === "made")) replayed[at] = subjects;
        }
      }
      await confirmTogether(later);
    };
    // Every lane has to stop before the session is closed, so a failure waits for the others.
    for (const ended of await Promise.allSettled(lanes.map(work))) {
      if (ended.status === "rejected") throw ended.reason;
    }
    this.subjects.push(...replayed.filter(Boolean));
    if (redundant > 0) {
      this.notes.push(
        `${
          count(redundant, "more caller was", "more callers were")
        } not replayed, since others differ.`,
      );
    }
    if (skipped.length > 0) {
      this.notes.push(
        `The budget ran out before ${count(skipped.length, "function")}. Raise --budget.`,
      );
    }
  }

  #given(each: Replayable): Case[] {
    return namesOf(each).flatMap((name) => this.#request.given?.get(name) ?? []);
  }

  async #replayOne(
    each: Replayable,
    lane: Revisions,
    aim: Aim,
    options: ReplayOptions,
    shareMs: number,
    later: Settling["later"],
  ): Promise<{ subjects: RecordedFunction[]; diverged: boolean }> {
    const job = this.#job(each),
      { plan } = this.#request,
      own = this.#given(each),
      { language } = each;
    const hooks = plan ? await this.#session.hooks(planFor(plan, namesOf(each)), plan.folder) : {};
    const { subjects, unchecked, diverged } = await replayFunction(
      await lane.of(language, [each.base.path, each.head.path]),
      { ...job, examples: [...own, ...job.examples], required: own, hooks, aim },
      options,
      shareMs,
      later,
    );
    this.unchecked.push(...unchecked);
    return { subjects: subjects.map((subject) => ({ ...subject, language })), diverged };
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
