/** Runs each side's tests on both sides' source, and runs again whatever a finding rests on. */
import { join } from "node:path";
import type { CrossedTests, Pairing } from "../../../core/replay/change.ts";
import { findingOf } from "../../../core/replay/crossed.ts";
import type { Case } from "../../../core/replay/steps.ts";
import { CannotRun } from "../../../host/exit.ts";
import { ifPossible } from "../../../host/if_possible.ts";
import { scrubber } from "../../../host/secrets.ts";
import { type Compiler, orReason } from "../languages/javascript/compiler.ts";
import type { Changes, Replayable } from "../project/changes/mod.ts";
import type { Watch } from "../project/watch.ts";
import { type Checkout, ROLES } from "../request.ts";
import { contentsOf, overlay } from "./overlay.ts";
import { type PairedRuns, TestResults } from "./results.ts";
import { type Recorded, runTests } from "./run.ts";

/** A witness from a command that is this quick is run three times, which fewer flaky tests survive. */
const QUICK_MS = 5000;

/** For each pairing, whose source and whose tests it has. */
const PARTS: Record<Pairing, [source: number, tests: number]> = {
  head: [1, 1],
  baseOnHead: [1, 0],
  base: [0, 0],
  headOnBase: [0, 1],
};

/** The words that only head's changed source has, its files' names included. */
function newNames({ trees }: Checkout, { files }: Changes): Set<string> {
  return new Set(
    files.filter(({ role }) => role === "source").flatMap((file) => {
      const [before, after] = ROLES.map((role, side) => {
        const text = file[role] &&
          ifPossible(() => Deno.readTextFileSync(join(trees[side]!.root, file[role]!)));
        // An export of what was private is new as well.
        const exported = text?.match(/(?<=\bexport (?:\w+ ){1,2})[\w$]+/g) ?? [];
        return new Set([
          ...`${file[role]?.split("/").at(-1)} ${text}`.match(/[\w$]+/g)!,
          ...exported.map((it) => ` ${it}`),
        ]);
      });
      return [...after!.difference(before!)].map((word) => word.trim());
    }).filter((word) => !PROSE.test(word)),
  );
}

/** Words of the runtimes' own messages, which a new comment may happen to hold. */
const PROSE =
  /^(\d+|an?|is|not|no|of|has|have|the|does|got|from|name[d]?|module|object|type|import|export|function|attribute|keyword|argument|unexpected|cannot|defined|exist|\w*Error|None\w*)$/i;

function functionsAt({ functions }: Changes, side: number): [path: string, name: string][] {
  return functions.map((each) => each[ROLES[side]!]).map(({ path, name }) => [path, name]);
}

/**
 * Writes the probes into the trees' JavaScript, where no runner can be asked to put them. Python gets
 * its own as it is imported. Gives the function that takes them out again.
 */
export async function addProbes(
  { trees }: Checkout,
  changes: Changes,
  { probes }: Watch,
  compiler: Compiler,
): Promise<() => void> {
  const undo = await Promise.all(trees.map(async ({ root }, side) => {
    const functions = functionsAt(changes, side);
    const paths = [...probes[side]!, ...functions.map(([path]) => `${path}:`)];
    const texts = paths.some((it) => /[jt]sx?:[\d:]*$/.test(it))
      ? await compiler.ask("forTests", root, probes[side]!, functions).catch(orReason(() => []))
      : [];
    const contents = contentsOf(root, texts.map(([path]) => path));
    for (const [path, text] of texts) contents.get(path)!.bytes = new TextEncoder().encode(text);
    return overlay(root, contents);
  }));
  return () => undo.forEach((restore) => restore());
}

export interface Crossing {
  command: string;
  changes: Changes;
  watch: Watch;
  /** From {@link addProbes}. The runs that confirm a failure are of the source as it is. */
  removeProbes(): void;
}

/** The runs take turns, as tests may share a port or a file. */
export async function crossTests(
  checkout: Checkout,
  { command, changes, watch, removeProbes }: Crossing,
): Promise<{ tests: CrossedTests; captured: Map<Replayable, Case[]> }> {
  const { trees } = checkout;
  const paths = changes.tests, versions = trees.map(({ root }) => contentsOf(root, paths));
  const base: PairedRuns["base"] = [], head: PairedRuns["head"] = [];
  const runs = {
    base,
    head,
    baseOnHead: paths.length > 0 ? [] : head,
    headOnBase: paths.length > 0 ? [] : base,
  };
  const run = async (pairing: Pairing, recorded?: Recorded): Promise<void> => {
    const [source, tests] = PARTS[pairing], tree = trees[source]!;
    const restore = source === tests ? undefined : overlay(tree.root, versions[tests]!);
    runs[pairing].push(await runTests(checkout, tree, command, recorded).finally(restore));
  };

  await run("head", { probes: watch.probes[1], functions: functionsAt(changes, 1) });
  if (runs.baseOnHead.length === 0) await run("baseOnHead", { probes: watch.probes[1] });
  await run("base", { probes: watch.probes[0], functions: functionsAt(changes, 0) });
  removeProbes();
  if (runs.headOnBase.length === 0) await run("headOnBase");
  if (base[0]!.failure?.notFound && head[0]!.failure?.notFound) {
    throw new CannotRun(`--tests cannot be run: ${base[0]!.failure.summary}`);
  }

  const results = new TestResults(runs, newNames(checkout, changes));
  for (let round = 2; round <= (head[0]!.ms < QUICK_MS ? 3 : 2); round++) {
    const wanted = new Set(results.tests.flatMap((test): Pairing[] => {
      // What it would show, if each of its results so far came again.
      const twice = { ...test };
      for (const pairing of Object.keys(PARTS) as Pairing[]) {
        twice[pairing] = [...test[pairing], ...test[pairing]];
      }
      const finding = findingOf(twice);
      if (finding === "now fails") return ["head", "base"];
      if (finding === "no longer holds") return ["baseOnHead", "base"];
      return finding === "announced" && round === 2 ? ["headOnBase"] : [];
    }));
    for (const pairing of wanted) if (runs[pairing].length < round) await run(pairing);
  }
  const seedsAt = (at: number): Case[] => [base, head].flatMap(([first]) => first!.cases[at]!);
  return {
    tests: results.record(command, watch, scrubber(command)),
    captured: new Map(changes.functions.map((each, at) => [each, seedsAt(at)])),
  };
}
