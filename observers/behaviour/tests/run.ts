/** Runs the project's test command once in one tree. It runs as it is, with no guard. */
import { Buffer } from "node:buffer";
import { delimiter, join, sep } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { without } from "../../../core/json/value.ts";
import { MIB } from "../../../core/limits.ts";
import type { Case } from "../../../core/replay/steps.ts";
import { secretsOfVariable } from "../../../core/secrets/known.ts";
import { run, shell } from "../../../host/process.ts";
import { withTemporaryFolder } from "../../../host/temporary.ts";
import { PACKAGE, unpack } from "../languages/unpack.ts";
import { environmentOf } from "../project/setup.ts";
import type { Checkout, ProjectTree } from "../request.ts";
import { FIXED, howItEnded, withLastOutput } from "../workers/limits.ts";
import { printedIn, recordedIn, type TestEvent } from "./reports.ts";
import { readSeeds } from "./seeds.ts";

const TIMEOUT_MS = 30 * 60_000, NOT_FOUND = 127;

export interface TestRun {
  /** For each test that ran, how it failed. `undefined` is a pass. */
  results: Map<string, string | undefined>;
  /** The probes that each test ran. Those outside any test are under the empty name. */
  probes: Map<string, Set<number>>;
  /** Whether a recorder could tell which test was running. */
  attributed: boolean;
  /** How the command failed, if it did, and the end of its output. */
  failure?: { summary: string; output: string; notFound: boolean };
  cases: Case[][];
  ms: number;
}

export interface Recorded {
  /** Each `path:probe`. */
  probes?: string[];
  /** The functions whose calls are to be kept, each with its path from the root. */
  functions?: [path: string, name: string][];
}

/** The user's environment without its secrets, and with the recorders of both languages in it. */
async function prepare(checkout: Checkout, tree: ProjectTree, folder: string, recorded: Recorded) {
  const site = join(folder, "site"),
    { env: all, commandOf } = await environmentOf(checkout, tree, site);
  await unpack(folder, "python", "recorder");
  Deno.writeTextFileSync(
    join(site, "sitecustomize.py"),
    `\nfrom ${PACKAGE}.recorder import start\nstart()\n`,
    { append: true },
  );
  const { probes = [], functions = [] } = recorded;
  Deno.writeTextFileSync(
    join(folder, "settings.json"),
    JSON.stringify({ root: tree.root, probes, functions }),
  );
  const kept = Object.entries(all).filter(([name, value]) =>
    secretsOfVariable(name, value).length === 0 &&
    !/^(CROSSCHECK_TEST|NODE_TEST_CONTEXT|FORCE_COLOR)$/.test(name)
  );
  const [, ...paths] = all.PYTHONPATH!.split(delimiter);
  const env = {
    ...Object.fromEntries(kept),
    ...without(FIXED, "NO_COLOR") as Record<string, string>,
    CI: "1",
    CROSSCHECK_RECORDS: folder,
    PYTHONPATH: [site, folder, join(tree.cwd, "src"), tree.cwd, ...paths].join(delimiter),
    PYTEST_PLUGINS: [all.PYTEST_PLUGINS ?? [], `${PACKAGE}.recorder`].flat().join(),
    NODE_OPTIONS: `${all.NODE_OPTIONS ?? ""} --require ${
      JSON.stringify(join(folder, "recorder.cjs"))
    }`.trim(),
  };
  return { env, commandOf };
}

function gathered(
  events: TestEvent[],
  inTree: (text: string) => string,
): Pick<TestRun, "results" | "probes"> {
  const results: TestRun["results"] = new Map(), probes: TestRun["probes"] = new Map();
  for (const { test, error } of events.filter((it) => it.test && it.probe === undefined)) {
    // Tests of one name count as one, which fails if any of them does.
    results.set(
      inTree(test!),
      results.get(inTree(test!)) ?? (error && inTree(stripVTControlCharacters(error))),
    );
  }
  for (const { test, probe } of events.filter((it) => it.probe !== undefined)) {
    const name = test && results.has(inTree(test)) ? inTree(test) : "";
    probes.set(name, (probes.get(name) ?? new Set()).add(probe!));
  }
  return { results, probes };
}

export function runTests(
  checkout: Checkout,
  tree: ProjectTree,
  command: string,
  recorded: Recorded = {},
): Promise<TestRun> {
  return withTemporaryFolder("crosscheck-tests-", async (folder) => {
    const { signal } = checkout.repository,
      { env, commandOf } = await prepare(checkout, tree, folder, recorded);
    const { ending, stdout, stderr, elapsedMs } = await run(shell(commandOf(command)), {
      ...{ cwd: tree.cwd, signal, clearEnv: true, env, timeoutMs: TIMEOUT_MS },
      tail: { stdout: 16 * MIB, stderr: 16 * MIB },
    });
    signal?.throwIfAborted();
    const inTree = (text: string): string =>
      text.replaceAll(tree.root + sep, "").replace(/ at 0x[0-9a-f]{6,}/g, "");
    const output = inTree(
      stripVTControlCharacters(`${Buffer.from(stdout)}\n${Buffer.from(stderr)}`),
    );
    const events = recordedIn(folder), attributed = events.some((it) => it.probe === undefined);
    const code = ending.kind === "exited" ? ending.code : undefined;
    const summary = withLastOutput(`it ${howItEnded(ending)}`, output, command);
    return {
      ...gathered(attributed ? events : [...events, ...printedIn(output)], inTree),
      attributed,
      failure: code === 0
        ? undefined
        : { summary, output: output.slice(-20_000), notFound: code === NOT_FOUND },
      cases: readSeeds(folder, tree.root, (recorded.functions ?? []).map(([path]) => path)),
      ms: elapsedMs,
    };
  });
}
