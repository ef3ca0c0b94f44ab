/** Runs a reviewer's probes on the two sides of a pack's change. */

import type { Recording } from "../../core/replay/model.ts";
import { parseCase, valuesOf, WEB_CLASSES } from "../../core/replay/steps.ts";
import { taggedIn } from "../../core/replay/value.ts";
import { defines } from "../../core/review/defined.ts";
import type { ProposedCall } from "../../core/review/findings.ts";
import { isMaskedFrom } from "../../core/review/masked.ts";
import { isCommitted, type Pack } from "../../core/review/pack.ts";
import type { ProbeRun } from "../../core/review/result.ts";
import { CannotRun } from "../../host/exit.ts";
import { mergeBase, type Repository } from "../../host/git.ts";
import { probeChange } from "../behaviour/probe.ts";
import type { Request } from "../behaviour/request.ts";
import { areValid } from "../behaviour/search/hooks.ts";
import { planFor } from "../behaviour/plan.ts";
import { Session } from "../behaviour/session.ts";
import { diffOf, textAt } from "./change.ts";
import { untrackedFiles } from "./untracked.ts";

const MAX_PROBES = 200, SEED = 1;

export type Probing = Pick<
  Request,
  "intended" | "python" | "plan" | "flags" | "ownFiles" | "learn"
>;

/** Refuses unless a replay in `repository` would run the very change that was packed. */
export async function checkProbeable(repository: Repository, pack: Pack): Promise<void> {
  const { base, head } = pack, committed = isCommitted(pack);
  if (await mergeBase(repository, base, committed ? head : "HEAD") !== base) {
    throw new CannotRun(
      "--probe needs a base that head descends from. Pack A...B, with three dots",
    );
  }
  if (committed) return;
  const { files } = await diffOf(repository, head === "staged" ? ["--cached", base] : [base]);
  // A file that was saved since, such as the reply, is not held against the pack.
  const added = head === "staged" ? [] : (await untrackedFiles(repository)).files
    .filter(({ path }) => pack.files.some((it) => it.path === path));
  const shown = [...files, ...added].filter(({ path }) =>
    !pack.omitted.some((it) => it.path === path)
  );
  if (
    shown.length === pack.files.length &&
    shown.every((file, at) => isMaskedFrom(pack.files[at]!, file))
  ) return;
  throw new CannotRun(
    head === "staged"
      ? "the staged change is no longer the one that was packed. Pack it again"
      : "the working tree differs from HEAD by other than the packed change. Stage it all, and pack --staged",
  );
}

/**
 * Why each probe that would call what its file does not define is not run. Through imports,
 * `a.py:os.getenv` or an argument's class would reach code that is not the repository's.
 */
async function foreign(
  repository: Repository,
  { base, files }: Pack,
  probes: ProposedCall[],
): Promise<Map<ProposedCall, string>> {
  const reasons = new Map<ProposedCall, string>();
  for (const [named, own] of Map.groupBy(probes, (it) => it.function)) {
    const [, path = "", name = ""] = /^([^\0]+):([^:]+)$/.exec(named) ?? [];
    const before = files.find((it) => it.path === path)?.from ?? path;
    const source = path && await textAt(repository, base, before);
    const lacks = (wanted: string): boolean => !defines(path, source, wanted);
    for (const probe of own) {
      const steps = parseCase(probe.input);
      const classes = taggedIn(steps.flatMap(valuesOf), "object").map((it) => `${it.class}`);
      const named = steps.flatMap(({ call, at = [], method, get }) =>
        [call ?? [], at.filter((key) => typeof key === "string"), method ?? [], get ?? []].flat()
      ).filter((it) => path.endsWith(".py") || !WEB_CLASSES.includes(it));
      if (lacks(name)) reasons.set(probe, "base does not define it there");
      else if (classes.some(lacks)) {
        reasons.set(probe, "base does not define an argument's class there");
      } else if (named.some(lacks)) {
        reasons.set(probe, `base does not define ${named.find(lacks)} there`);
      }
    }
  }
  return reasons;
}

/** Refuses a plan whose functions do not load. */
export async function checkPlan({ plan, python }: Probing, signal: AbortSignal): Promise<void> {
  const session = new Session({ python, signal });
  try {
    for (const each of plan ? [plan.common, ...plan.functions.values()] : []) {
      await session.hooks(each, plan!.folder);
    }
  } finally {
    await session.close();
  }
}

/** Why the plan rules out each probe that it does. Replay would take them for the user's own cases. */
async function ruledOut(
  probes: ProposedCall[],
  { plan, python }: Probing,
  signal?: AbortSignal,
): Promise<Map<ProposedCall, string>> {
  const reasons = new Map<ProposedCall, string>(), session = new Session({ python, signal });
  try {
    for (const [name, own] of plan ? Map.groupBy(probes, (it) => it.function) : []) {
      const { valid } = planFor(plan!, [name, name.split(":").at(-1)!]);
      if (valid === undefined) continue;
      const hook = await session.hook(valid, plan!.folder);
      const verdicts = await areValid(hook, own.map(({ input }) => parseCase(input)));
      for (const probe of own.filter((_, at) => !verdicts[at])) {
        reasons.set(probe, `${valid} says that it is not valid`);
      }
    }
  } finally {
    await session.close();
  }
  return reasons;
}

export async function runProbes(
  repository: Repository,
  pack: Pack,
  probes: ProposedCall[],
  probing: Probing,
): Promise<{ runs: ProbeRun[]; recordings: Recording[] }> {
  const { top: folder, signal } = repository, { base, head } = pack, { intended = [] } = probing;
  const first = probes.slice(0, MAX_PROBES), strange = await foreign(repository, pack, first);
  const defined = first.filter((it) => !strange.has(it));
  const invalid = await ruledOut(defined, probing, signal);
  const chosen = defined.filter((it) => !invalid.has(it));
  // The user cannot know beforehand which functions the reviewer will probe.
  const meant = intended.filter((name) =>
    chosen.some((it) => `:${it.function}`.endsWith(`:${name}`))
  );
  const side = head === "staged" ? { staged: true } : isCommitted(pack) ? { head } : {};
  const { recordings = [], results = [] } = chosen.length === 0 ? {} : await probeChange(
    { ...probing, folder, base, ...side, seed: SEED, signal, intended: meant },
    chosen.map((it) => ({ function: it.function, case: parseCase(it.input) })),
  );
  const runs = probes.map((probe, at): ProbeRun => {
    if (at >= MAX_PROBES) {
      return { ...probe, problem: `only the first ${MAX_PROBES} probes are run` };
    }
    const result = results[chosen.indexOf(probe)] ??
      { problem: strange.get(probe) ?? invalid.get(probe)! };
    if ("problem" in result) return { ...probe, problem: result.problem };
    const sides = result.trials.map(({ input: _input, origin: _origin, ...side }) => side);
    return { ...probe, name: result.name, sides };
  });
  return { runs, recordings };
}
