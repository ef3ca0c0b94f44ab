/** Runs `run --bisect`, and words what it found. */
import { type Compared, explained, explanationOf } from "../api/comparison.ts";
import { parse } from "../core/json/encoding.ts";
import { fileText } from "../core/json/writer.ts";
import { count } from "../core/wording.ts";
import { BadUsage } from "../host/exit.ts";
import { commitsBetween, openRepository } from "../host/git.ts";
import { inform } from "../host/terminal.ts";
import { bisect, type Bisection } from "../observers/speed/bisect.ts";
import { observe, type SpeedPlan, type TimedSide } from "../observers/speed/session.ts";

type Commits = Awaited<ReturnType<typeof commitsBetween>>;

const OBSTACLES = {
  "broken": "the build or the command fails in between",
  "too noisy": "it is too noisy to tell the commits apart. Raise --budget",
  "not confirmed": "no one commit shows it against its parent. It may be spread over several",
};

function short(commit: string): string {
  return commit.slice(0, 10);
}

/** `cause` is that of the comparison that the result rests on. */
function causeOf({ row, good, bad, obstacle }: Bisection, commits: Commits, cause: string): string {
  if (row === undefined) {
    return `No change is shown between the two ends, so there is nothing to narrow. ${cause}`;
  }
  if (obstacle !== undefined) {
    return `No commit is named, because ${OBSTACLES[obstacle]}. The change lies in ${
      short(good)
    }..${short(bad)}. Between the two ends, ${cause}`;
  }
  const { subject, isMerge } = commits.get(bad)!;
  const further = isMerge ? ` It is a merge, so bisect its branch next: ${short(bad)}^2.` : "";
  return `Commit ${short(bad)} (${subject}) did it. Against its parent, ${cause}${further}`;
}

function reworded(result: Compared, found: Bisection, commits: Commits): Compared {
  const { row, good, bad, tried, obstacle } = found,
    verdict = obstacle ? "INCOMPARABLE" : result.verdict;
  const commit = row && !obstacle ? bad : null, passed = result.passed && row === undefined;
  const text = fileText({
    verdict,
    commit,
    good,
    bad,
    obstacle,
    tried,
    receipt: parse(result.text),
  });
  return explained({ ...result, verdict, passed, text }, ({ maxAgreeing }) => {
    const whole = explanationOf(result, { maxAgreeing });
    const rows = tried.map((it) => ({
      cells: [short(it.commit), it.found, commits.get(it.commit)!.subject],
    }));
    const columns = ["commit", "found", "subject"].map((title) => ({ title }));
    whole.sections.push({ title: "Commits tried", columns, rows });
    return { ...whole, verdict, cause: causeOf(found, commits, whole.cause) };
  });
}

/** The recordings that the result rests on, and how to show their comparison. */
export async function observeRange(
  range: string,
  planFor: (base: string, head: string) => SpeedPlan,
): Promise<{ sides: TimedSide[]; reword(result: Compared): Compared }> {
  const [, good, bad] = /^(.+?)\.\.(?!\.)(.*)$/.exec(range) ?? [];
  if (good === undefined || good.endsWith(".")) {
    throw new BadUsage("--bisect must be GOOD..BAD, with two dots");
  }
  const { policy, signal } = planFor(good, bad!);
  const commits = await commitsBetween(await openRepository(".", signal), good, bad || "HEAD");
  inform(`Bisecting ${count(commits.size - 1, "commit")}`);
  const found = await bisect(
    [...commits.keys()],
    { ...policy, gate: "any" },
    (base, head, policy) => {
      inform(`Measuring ${short(head)} against ${base.endsWith("^") ? "its parent" : short(base)}`);
      return observe({ ...planFor(base, head), policy, announce: () => {} });
    },
    ({ commit, found }) => inform(`${short(commit)} is ${found}`),
  );
  return { sides: found.sides, reword: (result) => reworded(result, found, commits) };
}
