/**
 * Plants one-line faults that a library's tests execute and still pass, and counts those that
 * `replay --base` finds.
 *
 *     deno run -A bench/replay_faults.ts plant CLONE SOURCES TESTS [COUNT] > faults.jsonl
 *     deno run -A bench/replay_faults.ts find CLONE faults.jsonl [ARGUMENT…]
 *
 * Both edit CLONE's working tree, and put it back. SOURCES is a pattern for the files. In the command
 * TESTS, `{dir}` and `{name}` stand for the folder and the stem of the faulty file.
 */
import { join, parse } from "node:path";
import type { ReplayReceipt } from "../core/replay/receipt.ts";
import { git } from "../host/git.ts";
import { run, shell } from "../host/process.ts";
import { Random } from "../observers/behaviour/cases/random.ts";
import { figure, heading, replay, row } from "./measure.ts";

interface Fault {
  path: string;
  line: number;
  text: string;
  tests: string;
}

const SEED = 1, TESTS_MS = 30_000;
const SWAPS = [">= >", "<= <", "== !=", "=== !==", "+ -", "+= -=", "and or", "&& ||"]
  .flatMap((pair) => [pair.split(" "), pair.split(" ").reverse()]) as [string, string][];
const EDITS: [RegExp, (found: string) => string][] = [
  ...SWAPS.map((
    [from, to],
  ): [RegExp, () => string] => [new RegExp(`(?<= )${RegExp.escape(from)}(?= )`, "g"), () => to]),
  [/\b[Tt]rue\b/g, (found) => found === "True" ? "False" : "false"],
  [/\b[Ff]alse\b/g, (found) => found === "False" ? "True" : "true"],
  [/(?<![\w.])\d+(?![\w.])/g, (found) => `${Number(found) + 1}`],
  [/(?<!is )\bnot (?!in)|(?<=[( ])!(?=\w)/g, () => ""],
  [/\b(min|max)(?=\()/g, (found) => found === "min" ? "max" : "min"],
];
/** Strings and comments, in which an edit is no fault of logic. */
const PROSE = {
  py: /"""[^]*?"""|'{3}[^]*?'{3}|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|#.*/g,
  js: /\/\*[^]*?\*\/|`[^`]*`|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|\/\/.*/g,
};

function editsOf(path: string, source: string): Omit<Fault, "tests">[] {
  const code = source.replace(
    PROSE[path.endsWith(".py") ? "py" : "js"],
    (it) => it.replace(/./g, "~"),
  );
  const lines = source.split("\n");
  return code.split("\n").flatMap((bare, at) =>
    EDITS.flatMap(([pattern, other]) =>
      [...bare.matchAll(pattern)].map(({ 0: found, index }) => ({
        path,
        line: at + 1,
        text: lines[at]!.slice(0, index) + other(found) + lines[at]!.slice(index + found.length),
      }))
    )
  );
}

async function withFault<T>(
  top: string,
  { path, line, text }: Fault,
  work: () => Promise<T>,
): Promise<T> {
  const file = join(top, path), source = Deno.readTextFileSync(file);
  Deno.writeTextFileSync(file, source.split("\n").with(line - 1, text).join("\n"));
  return await work().finally(() => Deno.writeTextFileSync(file, source));
}

async function plant(top: string, sources: string, command: string, count = "25"): Promise<void> {
  const paths = (await git({ top }, ["ls-files"])).split("\n").filter((it) =>
    new RegExp(sources).test(it)
  );
  const edits = paths.flatMap((path) => editsOf(path, Deno.readTextFileSync(join(top, path))));
  const env = { PYTHONDONTWRITEBYTECODE: "1", PYTHONPATH: "src" };
  let left = Number(count), tried = 0;
  for (const edit of new Random(SEED, "faults").shuffled(edits)) {
    const { dir, name } = parse(edit.path);
    const fault = { ...edit, tests: command.replaceAll("{dir}", dir).replaceAll("{name}", name) };
    const tests = () => run(shell(fault.tests), { cwd: top, env, timeoutMs: TESTS_MS });
    const { ending } = await withFault(top, fault, tests);
    tried++;
    if (ending.kind !== "exited" || ending.code !== 0) continue;
    console.log(JSON.stringify(fault));
    if (--left === 0) break;
  }
  console.error(`The tests passed ${Number(count) - left} of ${tried} faults.`);
}

async function find(top: string, list: string, ...more: string[]): Promise<void> {
  const results: string[] = [];
  heading("Fault", "Result", "Time", "Faulty line");
  for (const line of Deno.readTextFileSync(list).trim().split("\n")) {
    const fault: Fault = JSON.parse(line),
      args = ["--base", "HEAD", "--tests", fault.tests, ...more];
    const { output, seconds } = await withFault(top, fault, () => replay(args, top));
    const { functions, change }: ReplayReceipt = JSON.parse(output), { tests } = change!.tests!;
    const result = !tests.some(({ ran }) =>
        ran?.length
      ) || tests.some((it) => it.status === "now fails")
      ? "left out"
      : functions.some(({ status }) => status === "diverged")
      ? "found"
      : "missed";
    results.push(result);
    row(`${fault.path}:${fault.line}`, result, figure(seconds, "s"), fault.text.trim());
  }
  const [found, missed] = ["found", "missed"].map((it) =>
    results.filter((one) => one === it).length
  );
  console.log(
    `\nFound ${found} of the ${found! + missed!} faults that the tests execute and pass.`,
  );
}

const [part, ...rest] = Deno.args as [string, string, string, string];
await (part === "plant" ? plant : find)(...rest);
