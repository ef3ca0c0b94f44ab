/** Runs the repository's own tests in both trees. They run as they are, with no guard. */
import { Buffer } from "node:buffer";
import { delimiter, dirname, join, sep } from "node:path";
import { MIB } from "../../../core/limits.ts";
import type { Suite, SuiteRun } from "../../../core/replay/model.ts";
import { judgeSuites } from "../../../core/replay/suite.ts";
import type { Case } from "../../../core/replay/value.ts";
import { CannotRun } from "../../../host/exit.ts";
import { run, shell } from "../../../host/process.ts";
import { withTemporaryFolder } from "../../../host/temporary.ts";
import type { Tree } from "../../../host/trees.ts";
import type { Replayable } from "../changes/mod.ts";
import { pythonOf } from "../drivers/launch.ts";
import { environment, howItEnded, withLastOutput } from "../drivers/limits.ts";
import { prepareCapture, readCaptured, sharedCases } from "./captured.ts";
import { failuresIn } from "./failures.ts";
import { type Checkout, ROLES } from "./request.ts";

const TIMEOUT_MS = 30 * 60_000, NOT_FOUND = 127;

async function runIn(
  { root, cwd }: Tree,
  command: string,
  functions: [path: string, name: string][],
  { repository: { top, signal }, python }: Checkout,
): Promise<{ result: SuiteRun; cases: Case[][]; unknown: boolean }> {
  return await withTemporaryFolder("crosscheck-tests-", async (folder) => {
    await prepareCapture(folder, { origin: top, root, functions });
    const env = environment().env!, interpreter = pythonOf({ python });
    const search = (...folders: (string | false | undefined)[]): string =>
      folders.filter(Boolean).join(delimiter);
    const tools = [cwd, root].map((each) => join(each, "node_modules", ".bin"));
    const { ending, stdout, stderr } = await run(shell(command), {
      cwd,
      signal,
      clearEnv: true,
      env: {
        ...env,
        CI: "1",
        PATH: search(...tools, interpreter.includes(sep) && dirname(interpreter), env.PATH),
        PYTHONPATH: search(folder, join(cwd, "src"), cwd, env.PYTHONPATH),
      },
      timeoutMs: TIMEOUT_MS,
      tail: { stdout: 16 * MIB, stderr: 16 * MIB },
    });
    signal?.throwIfAborted();
    const output = `${Buffer.from(stdout)}\n${Buffer.from(stderr)}`.replaceAll(root + sep, "");
    const code = ending.kind === "exited" ? ending.code : undefined;
    const failed = code === 0 ? [] : failuresIn(output), ended = `it ${howItEnded(ending)}`;
    const problem = failed.length > 0 ? ended : withLastOutput(ended, output, command);
    return {
      result: code === 0 ? { failed } : { problem, failed },
      cases: readCaptured(folder, functions.length),
      unknown: code === NOT_FOUND,
    };
  });
}

/** One after the other, as tests may share a port or a file. What fails only at head is run twice. */
export async function runSuites(
  checkout: Checkout,
  command: string,
  functions: Replayable[],
): Promise<{ suites: Suite[]; captured: Map<Replayable, Case[]> }> {
  const watched = functions.filter(({ language }) => language === "python"), firsts = [];
  for (const [side, tree] of checkout.trees.entries()) {
    const places = watched.map((each) => each[ROLES[side]!])
      .map(({ path, name }): [string, string] => [join(tree.root, path), name]);
    firsts.push(await runIn(tree, command, places, checkout));
  }
  if (firsts.every(({ unknown }) => unknown)) {
    throw new CannotRun(`--tests cannot be run: ${firsts[0]!.result.problem}`);
  }
  const suites = firsts.map(({ result }) => ({ command, runs: [result] }));
  const sides = suites.map((tests, side) => ({ role: ROLES[side], tests }));
  for (const [side, tree] of judgeSuites(sides)!.unsteady.length ? checkout.trees.entries() : []) {
    suites[side]!.runs.push((await runIn(tree, command, [], checkout)).result);
  }
  const cases = sharedCases(firsts[0]!.cases, firsts[1]!.cases);
  return { suites, captured: new Map(watched.map((each, at) => [each, cases[at]!])) };
}
