/** What the tests share: paths, temporary folders, the command line, and CPython. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ifPossible } from "../../host/if_possible.ts";
import { CommandHost } from "./command_host.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The path of a file of the public data, which lives beside the repository. */
export function sharedPath(path = ""): string {
  return join(ROOT, "..", "shared", "data", path);
}

export function shared(path: string): string {
  return Deno.readTextFileSync(sharedPath(path));
}

/** The path of `examples/NAME.synthetic.json`, or of `NAME.synthetic.csv` for `NAME.csv`. */
export function examplePath(name: string): string {
  const [stem, extension = "json"] = name.split(".");
  return join(ROOT, "examples", `${stem}.synthetic.${extension}`);
}

export function example(name: string): string {
  return Deno.readTextFileSync(examplePath(name));
}

/** The lines of `tests/vectors/NAME.jsonl`. */
export function vectors(name: string) {
  const text = Deno.readTextFileSync(join(ROOT, "tests", "vectors", `${name}.jsonl`));
  return text.trimEnd().split("\n").map((line) => JSON.parse(line));
}

/** Runs `work` in a new folder, and removes the folder. */
export async function withTempDir<T>(work: (dir: string) => T | Promise<T>): Promise<T> {
  const dir = await Deno.makeTempDir({ prefix: "crosscheck-test-" });
  try {
    return await work(dir);
  } finally {
    await Deno.remove(dir, { recursive: true });
  }
}

/** Writes a file in `dir`, and gives its path. */
export function put(dir: string, name: string, content: string | Uint8Array): string {
  const path = join(dir, name);
  Deno.writeFileSync(path, typeof content === "string" ? utf8(content) : content);
  return path;
}

export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export interface RunOptions {
  /** Deno's permission flags, `["-R"]` by default. */
  allow?: string[];
  stdin?: string | Uint8Array;
  /** The repository's root by default. */
  cwd?: string;
  env?: Record<string, string>;
}

export interface Ran {
  code: number;
  stdout: string;
  stderr: string;
}

const PIPED = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;

async function finish(child: Deno.ChildProcess, stdin: string | Uint8Array = ""): Promise<Ran> {
  // A command may exit without reading all of its input.
  const fed = new Blob([stdin as BlobPart]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** Starts the command line, with all three streams piped. */
export function spawnCli(args: string[], options: RunOptions = {}): Deno.ChildProcess {
  const { allow = ["-R"], cwd = ROOT, env } = options;
  const words = ["run", "--no-prompt", ...allow, join(ROOT, "cli.ts"), ...args];
  return new Deno.Command(Deno.execPath(), { args: words, cwd, env, ...PIPED }).spawn();
}

/** Runs the command line to its end, in a process of its own. */
export function freshCli(args: string[], options: RunOptions = {}): Promise<Ran> {
  return finish(spawnCli(args, options), options.stdin);
}

const hosts = new Map<string, CommandHost>();

/** Runs the command line to its end, after any earlier call, in a process that the file shares. */
export function cli(args: string[], options: RunOptions = {}): Promise<Ran> {
  const { allow = ["-R"], cwd = ROOT, env = {}, stdin = "" } = options;
  // A host must be allowed to change its folder, and to set the variables.
  const isAllowed = allow.includes("-A") || (/^-R/.test(allow[0] ?? "") && !options.env);
  if (!isAllowed) return freshCli(args, options);
  const key = allow.join(" "), host = hosts.get(key) ?? new CommandHost(allow);
  hosts.set(key, host);
  return host.run({ args, cwd, env, stdin: Buffer.from(stdin).toString("base64") });
}

/** What a Python program prints, given `stdin`. */
export async function python(program: string, stdin = ""): Promise<string> {
  const command = new Deno.Command("python3", { args: ["-X", "utf8", "-c", program], ...PIPED });
  const ran = await finish(command.spawn(), stdin);
  assert.equal(ran.code, 0, ran.stderr);
  return ran.stdout;
}

/** The interpreter that `python3` starts, if there is one. */
function findPython(): string {
  try {
    const args = ["-ISc", "import sys; print(sys.executable)"];
    return Buffer.from(new Deno.Command("python3", { args }).outputSync().stdout).toString().trim();
  } catch {
    return "";
  }
}

// The test files share one environment, so only the first has to ask.
const PYTHON = Deno.env.get("CROSSCHECK_TEST_PYTHON") ?? findPython();
Deno.env.set("CROSSCHECK_TEST_PYTHON", PYTHON);

// A version manager's shim takes ten times as long to start as Python does, and tests start hundreds.
if (PYTHON && !Deno.env.get("PATH")!.split(delimiter).includes(dirname(PYTHON))) {
  Deno.env.set("PATH", dirname(PYTHON) + delimiter + Deno.env.get("PATH"));
}

type Body = (t: Deno.TestContext) => void | Promise<void>;

/** A test that is skipped without `what`, or fails without it if CROSSCHECK_REQUIRE_ALL is 1. */
export function testNeeding(what: string, present: boolean, name: string, body: Body): void {
  if (present) Deno.test(name, body);
  else if (Deno.env.get("CROSSCHECK_REQUIRE_ALL") === "1") {
    Deno.test(name, () => assert.fail(`${what} is absent, and CROSSCHECK_REQUIRE_ALL=1`));
  } else Deno.test(`${name} (needs ${what})`, { ignore: true }, body);
}

export function testWithShared(name: string, body: Body): void {
  testNeeding(
    "../shared/data",
    ifPossible(() => Deno.statSync(sharedPath())) !== undefined,
    name,
    body,
  );
}

export function testWithPython(name: string, body: Body): void {
  testNeeding("python3", Boolean(PYTHON), name, body);
}
