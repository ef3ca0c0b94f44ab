/**
 * Inside the project's own tests: has the runner write its report, and writes down the probes that
 * each test ran. Every Node process that the test command starts requires this, as CommonJS.
 */
// deno-lint-ignore-file no-process-global no-node-globals
declare const require: NodeJS.Require, module: NodeJS.Module, __filename: string;
const fs: typeof import("node:fs") = require("node:fs");
const paths: typeof import("node:path") = require("node:path");
require("./seeds.cjs");

interface Task {
  type?: string;
  name: string;
  suite?: Task;
  file?: { filepath: string };
  filepath?: string;
}

interface MochaTest {
  type: string;
  file?: string;
  parent?: MochaTest;
  fullTitle(): string;
}

const { env, argv } = process, { CROSSCHECK_RECORDS: folder = "" } = env;
/** Tests that another test runs are its data, and none of the project's. */
const nested = env.CROSSCHECK_TEST !== undefined;
const script = argv[1] ?? "", { stringify } = JSON, { openSync, writeSync } = fs;
let file: number | undefined, current: string | undefined, turn: unknown, seen = new Set<number>();

function say(event: { test?: string; probe?: number; error?: string }): void {
  writeSync(
    file ??= openSync(paths.join(folder, `${process.pid}.events`), "a"),
    `${stringify(event)}\n`,
  );
}

function titlesOf(task: Task | undefined): string[] {
  return !task || task.filepath ? [] : [...titlesOf(task.suite), task.name].filter(Boolean);
}

/** `globals` are those of the test's own context, where vitest and jest name the running test. */
function note(probe: number, globals: Record<string | symbol, never>): void {
  const task: Task | undefined = Object(globals.__vitest_worker__).current;
  const jest = task ? {} : Object(Object(globals[Symbol.for("$$jest-matchers-object")]).state);
  const now = task ?? jest.currentTestName ?? current;
  if (now !== turn) [turn, seen] = [now, new Set()];
  if (seen.has(probe)) return;
  seen.add(probe);
  Object(process).crosscheckReached();
  const test = task?.type === "test"
    ? `${task.file?.filepath}::${titlesOf(task).join(" ")}`
    : jest.currentTestName
    ? `${jest.testPath}::${jest.currentTestName}`
    : current;
  say({ test, probe });
}

/** Mocha's reporter. A hook that fails stands for the tests of its suite. */
module.exports = function (runner: NodeJS.EventEmitter): void {
  const nameOf = (test: MochaTest): string => {
    const named = test.type === "hook" ? test.parent! : test;
    return [named.file ?? test.file, named.fullTitle()].filter(Boolean).join("::");
  };
  runner.on("test", (test) => current = nameOf(test)).on("test end", () => current = undefined)
    .on("pass", (test) => say({ test: nameOf(test) }))
    .on("fail", (test, error) => say({ test: nameOf(test), error: `${error}` }));
};

/** In the process that `node --test` starts for each file. */
function watchNodeTest(): void {
  const { beforeEach, afterEach }: typeof import("node:test") = require("node:test");
  const names: string[] = [];
  let tests = 0, failures = 0, crash = "";
  beforeEach((context) =>
    void names.push(current = `${script}::${Object(context).fullName ?? context.name}`)
  );
  afterEach((context) => {
    const { error, fullName = context.name } = Object(context), test = `${script}::${fullName}`;
    names.splice(names.lastIndexOf(test), 1);
    current = names.at(-1);
    tests++;
    if (error) failures++;
    say(error ? { test, error: `${error.cause ?? error}` } : { test });
  });
  process.on("uncaughtExceptionMonitor", (error) => crash ||= `${error}`).on("exit", () => {
    if (failures > 0) return;
    if (process.exitCode || crash) say({ test: script, error: crash || "its process failed" });
    else if (tests === 0) say({ test: script });
  });
}

const report = paths.join(folder, `${process.pid}.report`);
/** One failure must not hide the other results, and probes would spoil a count of coverage. */
const FLAGS: Record<string, string[]> = {
  vitest: ["--reporter=json", `--outputFile.json=${report}`, "--coverage.enabled=false"],
  jest: ["--json", `--outputFile=${report}`, "--coverage=false"],
  mocha: ["--reporter", __filename, "--no-bail"],
};
/** The user's own flags for the same things, which a runner refuses to get twice. */
const REPLACED =
  /^--(no-)?coverage(\.enabled)?(=|$)|^(--outputFile(\.json)?|--reporter|-R|--json)(=|$)/;
const TAKES_VALUE = /^(--outputFile(\.json)?|--reporter|-R)$/;

function replaceFlags(flags: string[]): void {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const kept = argv.slice(0, end).filter((word, at) => {
    const before = argv[at - 1] ?? "";
    const isValue = TAKES_VALUE.test(before) ||
      (REPLACED.test(before) && /^(true|false)$/.test(word));
    return !isValue && !REPLACED.test(word);
  });
  argv.splice(0, end, ...kept, ...flags);
}

const runner = /^_?(vitest|jest|mocha)(\.[cm]?js)?$/.exec(paths.basename(script))?.[1];

Object.assign(process, { crosscheck: note });
if (!nested && require("node:worker_threads").isMainThread && (runner || env.NODE_TEST_CONTEXT)) {
  env.CROSSCHECK_TEST = "";
  if (!runner) watchNodeTest();
  else replaceFlags(FLAGS[runner]!);
}
