/** Reads what one run of the tests left: the recorders' events, a runner's report, or its output. */
import { join } from "node:path";
import { ifPossible } from "../../../host/if_possible.ts";

/** A test that passed, failed with `error`, or ran `probe`. A probe with no `test` ran outside any. */
export interface TestEvent {
  test?: string;
  probe?: number;
  error?: string;
}

/** The error of a test whose runner gives none. */
export const UNEXPLAINED = "it failed";

/** What jest and vitest write. */
interface JestReport {
  testResults: {
    name: string;
    status: string;
    message?: string;
    assertionResults: {
      ancestorTitles: string[];
      title: string;
      status: string;
      failureMessages?: string[];
    }[];
  }[];
}

function inReport({ testResults }: JestReport): TestEvent[] {
  return testResults.flatMap(({ name, status, message, assertionResults }) => {
    const events = assertionResults.filter((it) => it.status === "passed" || it.status === "failed")
      .map((it) => ({
        test: `${name}::${[...it.ancestorTitles.filter(Boolean), it.title].join(" ")}`,
        error: it.status === "failed" ? it.failureMessages?.[0] || UNEXPLAINED : undefined,
      }));
    const isUnexplained = status === "failed" && !events.some(({ error }) => error);
    return isUnexplained ? [...events, { test: name, error: message || UNEXPLAINED }] : events;
  });
}

/** A process that was killed may leave half a line. */
export function recordedIn(folder: string): TestEvent[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name }): TestEvent[] => {
    const read = (): string => Deno.readTextFileSync(join(folder, name));
    if (name.endsWith(".report")) return ifPossible(() => inReport(JSON.parse(read()))) ?? [];
    if (!name.endsWith(".events")) return [];
    return read().split("\n").flatMap((line) => ifPossible(() => JSON.parse(line)) ?? []);
  });
}

/** Only the outermost results count, since the names of the inner ones need not be distinct. */
const RESULTS = [
  // TAP
  /^(?<failed>not )?ok \d+ (?:- )?(?<name>[^#]+?)(?: +#(?! *(?:TODO|SKIP)).*| \{)?$/i,
  // Deno and Cargo
  /^(?:test )?(?<name>\S.*) \.\.\. (?:ok|(?<failed>FAILED))(?: \(.*\))?$/,
  // Go
  /^--- (?:PASS|(?<failed>FAIL)): (?<name>\S+)/,
];
const LONGEST_LINE = 2000;

/** The results and the probes in a runner's output. A probe belongs to the next result. */
export function printedIn(output: string): TestEvent[] {
  const events: TestEvent[] = [];
  // Deno gives the errors at the end.
  const errors = new Map(
    [...output.matchAll(/^(.{1,500}) => \S+\r?\nerror: (.*)/gm)].map((
      [, name, error],
    ) => [name, error]),
  );
  let file = "", waiting: TestEvent[] = [];
  for (const whole of output.split(/\r?\n/)) {
    const [text, probe] = whole.slice(0, LONGEST_LINE).split("\x1eprobe ") as [string, string?];
    if (probe !== undefined) waiting.push({ probe: Number(probe) });
    file = /^running \d+ tests? from (?:\.\/)?(.*)/.exec(text)?.[1] ?? file;
    const { name, failed } = RESULTS.map((pattern) => pattern.exec(text)?.groups).find(Boolean) ??
      {};
    if (name === undefined) continue;
    const test = file ? `${file}::${name}` : name;
    events.push(...waiting.map((event) => ({ ...event, test })), {
      test,
      error: failed && (errors.get(name) ?? UNEXPLAINED),
    });
    waiting = [];
  }
  return [...events, ...waiting];
}
