/** Runs a reviewer's probes on the two sides of a pack's change. */
import { same } from "../../core/json/writer.ts";
import type { Recording } from "../../core/replay/model.ts";
import { parseCase } from "../../core/replay/value.ts";
import type { Probe } from "../../core/review/findings.ts";
import type { Pack } from "../../core/review/pack.ts";
import type { Run } from "../../core/review/result.ts";
import { CannotRun } from "../../host/exit.ts";
import { mergeBase, type Repository } from "../../host/trees.ts";
import { probeChange } from "../behaviour/base/probe.ts";
import { diffOf, textAt } from "./change.ts";

const MAX_PROBES = 200, SEED = 1;

/** Refuses unless a replay in `repository` would run the very change that was packed. */
export async function checkProbeable(repository: Repository, pack: Pack): Promise<void> {
  const { base, head } = pack, committed = head !== "staged" && head !== "unstaged";
  if (await mergeBase(repository, base, committed ? head : "HEAD") !== base) {
    throw new CannotRun(
      "--probe needs a base that head descends from. Pack A...B, with three dots",
    );
  }
  if (committed) return;
  const { files } = await diffOf(repository, head === "staged" ? ["--cached", base] : [base]);
  const shown = files.filter(({ path }) => !pack.omitted.some((it) => it.path === path));
  if (same(shown, pack.files)) return;
  throw new CannotRun(
    head === "staged"
      ? "the staged change is no longer the one that was packed. Pack it again"
      : "the working tree differs from HEAD by other than the packed change. Stage it all, and pack --staged",
  );
}

/** Through a file's imports, a name such as `a.py:os.getenv` would reach code that is not the repository's. */
async function isOwn(
  repository: Repository,
  { base, files }: Pack,
  named: string,
): Promise<boolean> {
  const [, path, name, method] = /^([^\0]+):([^.:]+)(\.[^.]+)?$/.exec(named) ?? [];
  if (path === undefined) return false;
  // JavaScript can be asked only for what it exports.
  if (!path.endsWith(".py") && method === undefined) return true;
  const source = await textAt(repository, base, files.find((it) => it.path === path)?.from ?? path);
  const defining = method
    ? /\bclass\s+([^\s(:{<[]+)/g
    : /\b(?:def|class)\s+([^\s(:[]+)|^(\S+) ?=/gm;
  return source.matchAll(defining).some(([, defined, assigned]) => (defined ?? assigned) === name);
}

export async function runProbes(
  repository: Repository,
  pack: Pack,
  probes: Probe[],
  { intended = [], python }: { intended?: string[]; python?: string },
): Promise<{ runs: Run[]; recordings: Recording[] }> {
  const { top: folder, signal } = repository, { base, head } = pack;
  const first = probes.slice(0, MAX_PROBES), own: string[] = [];
  for (const name of new Set(first.map((it) => it.function))) {
    if (await isOwn(repository, pack, name)) own.push(name);
  }
  const chosen = first.filter((it) => own.includes(it.function));
  // The user cannot know beforehand which functions the reviewer will probe.
  const meant = intended.filter((name) => own.some((it) => `:${it}`.endsWith(`:${name}`)));
  const side = head === "staged" ? { staged: true } : head === "unstaged" ? {} : { head };
  const { recordings = [], results = [] } = chosen.length === 0 ? {} : await probeChange(
    { folder, base, ...side, seed: SEED, signal, intended: meant, python },
    chosen.map((it) => ({ function: it.function, case: parseCase(it.input) })),
  );
  const runs = probes.map((probe, at): Run => {
    if (at >= MAX_PROBES) {
      return { ...probe, problem: `only the first ${MAX_PROBES} probes are run` };
    }
    const result = results[chosen.indexOf(probe)] ?? { problem: "base does not define it there" };
    if ("problem" in result) return { ...probe, problem: result.problem };
    const sides = result.trials.map(({ input: _input, origin: _origin, ...side }) => side);
    return { ...probe, name: result.name, sides };
  });
  return { runs, recordings };
}
