/** Lines up the runs of the four pairings, test by test. It runs nothing. */
import {
  type CrossedTest,
  type CrossedTests,
  type Pairing,
  PAIRINGS,
  type TestResult,
} from "../../../core/replay/change.ts";
import { checksLines, findingOf, passes } from "../../../core/replay/crossed.ts";
import { clipped } from "../../../core/wording.ts";
import type { Watch } from "../project/watch.ts";
import { UNEXPLAINED } from "./reports.ts";
import type { TestRun } from "./run.ts";

export type PairedRuns = Record<Pairing, TestRun[]>;

const WHOLE = "the command as a whole";
const OUTSIDE = "what the tests load and start";

/** What the runtimes say of a name that is not there. */
const MISSING =
  /ImportError|ModuleNotFound|NameError|has no attribute|unexpected keyword|does not have the attribute|is not (a function|a constructor|defined)|not provide an export|(Cannot find|Failed to (load|resolve)) (module|url|import)|Module not found|no exported member|does not exist/;
/** Enough to show why a line counts as checked. */
const TESTS_A_LINE = 3;

const hasFailedTest = ({ results }: TestRun): boolean =>
  results.values().some((error) => error !== undefined);

/** How a test failed, `undefined` if it passed, and `null` if it did not run. */
function errorOf(
  run: TestRun,
  name: string,
  isExpected: boolean,
  isCrossed: boolean,
): string | undefined | null {
  const { results, failure } = run,
    crashed = failure && !hasFailedTest(run) ? failure.summary : undefined;
  if (results.has(name)) return results.get(name);
  if (name === OUTSIDE) {
    const somePassed = results.size === 0
      ? !failure
      : results.values().some((error) => error === undefined);
    return somePassed && (run.attributed || !hasFailedTest(run)) ? undefined : null;
  }
  // With the other side's tests, a threshold of coverage or a linter may fail the command.
  if (name === WHOLE) return (isCrossed && results.size > 0) || hasFailedTest(run) ? null : crashed;
  if (!isExpected) return null;
  // A test that did not run shares the failure of its file or its suite, or that of the command.
  const holder = results.entries().find(([other, error]) =>
    error !== undefined && ["::", " ", "/"].some((joint) => name.startsWith(other + joint))
  );
  return holder?.[1] ?? (results.size === 0 ? crashed : undefined) ?? null;
}

export class TestResults {
  readonly #runs: PairedRuns;
  readonly #newNames: ReadonlySet<string>;

  /** `newNames` are the words that only head's source has. */
  constructor(runs: PairedRuns, newNames: ReadonlySet<string>) {
    this.#runs = runs;
    this.#newNames = newNames;
  }

  #lacksNewName(error: string): boolean {
    return error.split("\n").some((line) =>
      MISSING.test(line) && line.match(/[\w$]+/g)!.some((word) => this.#newNames.has(word))
    );
  }

  #test(name: string): CrossedTest {
    const runs = this.#runs, errors: string[] = [];
    const of = (pairing: Pairing, own: Pairing): TestResult[] =>
      runs[pairing].flatMap((run) => {
        const isCrossed = runs[pairing] !== runs.base && runs[pairing] !== runs.head;
        // Where the tests did not change, each side is expected to have the other's.
        const peers = runs.baseOnHead === runs.head ? [...runs.base, ...runs.head] : runs[own];
        const error = errorOf(run, name, peers.some(({ results }) => results.has(name)), isCrossed);
        if (error === null) return [];
        if (error === undefined) return "passed";
        errors.push(error);
        const said = error === UNEXPLAINED || error === run.failure?.summary
          ? run.failure?.output ?? ""
          : error;
        return isCrossed && pairing === "headOnBase" && this.#lacksNewName(said)
          ? "lacked"
          : "failed";
      });
    const found = {
      head: of("head", "head"),
      baseOnHead: of("baseOnHead", "base"),
      headOnBase: of("headOnBase", "head"),
      base: of("base", "base"),
    };
    return { name, ...found, error: errors[0] };
  }

  get tests(): CrossedTest[] {
    const names = PAIRINGS.flatMap((pairing) => this.#runs[pairing]).flatMap((
      { results },
    ) => [...results.keys()]);
    return [...new Set([...names.sort(), WHOLE, OUTSIDE])].map((name) => this.#test(name));
  }

  /** The lines that a test executed on head's source: where it passed, if it did anywhere. */
  #ran(test: CrossedTest, watch: Watch): number[] {
    const pairings = ["head", "baseOnHead"] as const,
      passing = pairings.filter((it) => passes(test[it]));
    const name = test.name === OUTSIDE ? "" : test.name;
    const runs = (passing.length > 0 ? passing : pairings).flatMap((it) => this.#runs[it]);
    const probesIn = (all: TestRun[]): number[] =>
      all.flatMap(({ probes }) => [...probes.get(name) ?? []]);
    return watch.linesOf(
      passes(test.base) && test.baseOnHead.length > 0 ? probesIn(this.#runs.base) : [],
      probesIn(runs),
    );
  }

  /** What a recording keeps: every test that shows something, and a few that check each line. */
  record(command: string, watch: Watch, mask: (text: string) => string): CrossedTests {
    const all = this.tests, checks = watch.lines.map(() => 0);
    const named = all.filter(({ name }) => name !== WHOLE && name !== OUTSIDE);
    const tests = all.flatMap((test) => {
      const ran = this.#ran(test, watch), finding = findingOf(test);
      const isNeeded = checksLines(test) &&
        ran.filter((line) => checks[line]!++ < TESTS_A_LINE).length > 0;
      const isIdle = test.name === OUTSIDE || (test.name === WHOLE && test.error === undefined);
      if (!isNeeded && (finding === "passes" || isIdle)) return [];
      const error = test.error === UNEXPLAINED ? undefined : test.error &&
        clipped(
          mask(test.error).split("\n").map((it) => it.trim()).filter((it) =>
            it && !it.startsWith("at ")
          ).join(" ").toWellFormed(),
          300,
        );
      return {
        ...test,
        name: test.name.toWellFormed(),
        error,
        ran: ran.length > 0 ? ran : undefined,
      };
    });
    const counted = named.length > 0 ? named : all.filter(({ name }) => name === WHOLE);
    return { command, passed: counted.filter(({ head }) => passes(head)).length, tests };
  }
}
