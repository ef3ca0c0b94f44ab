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
import { diffOf } from "./change.ts";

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

export async function runProbes(
  { top, signal }: Repository,
  { base, head }: Pack,
  probes: Probe[],
  { intended = [], python }: { intended?: string[]; python?: string },
): Promise<{ runs: Run[]; recordings: Recording[] }> {
  if (probes.length === 0) return { runs: [], recordings: [] };
  const side = head === "staged" ? { staged: true } : head === "unstaged" ? {} : { head };
  const chosen = probes.slice(0, MAX_PROBES);
  // The user cannot know beforehand which functions the reviewer will probe.
  const meant = intended.filter((name) =>
    chosen.some((it) => `:${it.function}`.endsWith(`:${name}`))
  );
  const { recordings, results } = await probeChange(
    { folder: top, base, ...side, seed: SEED, signal, intended: meant, python },
    chosen.map((it) => ({ function: it.function, case: parseCase(it.input) })),
  );
  const runs = probes.map((probe, at): Run => {
    const result = results[at] ?? { problem: `only the first ${MAX_PROBES} probes are run` };
    if ("problem" in result) return { ...probe, problem: result.problem };
    const sides = result.trials.map(({ input: _input, origin: _origin, ...side }) => side);
    return { ...probe, name: result.name, sides };
  });
  return { runs, recordings };
}
