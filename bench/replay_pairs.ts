/** The pairs of functions that bench/replay.ts measures on, and the plain check of a witness. */
import { python, ROOT, run } from "./measure.ts";

export interface Pair {
  id: string;
  language: string;
  head_language?: string;
  entry: string;
  head_entry?: string;
  base: string;
  head: string;
  differs: boolean;
  /** Each as `--example` takes it. */
  examples: string[];
  /** Its contract as a Python function. */
  valid?: string;
}

export interface Written {
  sides: { path: string; entry: string }[];
  plan: string;
}

interface Called {
  shown: string;
  threw?: boolean;
  plain?: unknown;
}

const TOLERANCE = 1e-6, HANG_MS = 5000;
/** A string or a regular expression, which stays, or a comment, which goes. */
const JAVASCRIPT_TOKEN =
  /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`|(?<=[(,=]\s*)\/(?![/*])(?:\\.|[^/\\\n])+\/)|\/\*[^]*?\*\/|\/\/.*/g;

export async function readPairs(path: string): Promise<Pair[]> {
  const { output } = await run(python("replay_plain.py", "prepare", path));
  return output.split("\n").map((line) => JSON.parse(line));
}

export async function writePair(pair: Pair, folder: string): Promise<Written> {
  const write = async (name: string, source: string, language: string, entry: string) => {
    const path = `${folder}/${name}.${language === "python" ? "py" : "cjs"}`;
    const text = language === "python"
      ? source
      : `${source.replace(JAVASCRIPT_TOKEN, "$1")}\nmodule.exports = { ${entry} };\n`;
    await Deno.writeTextFile(path, text);
    return { path, entry };
  };
  const { language, entry, valid } = pair, plan = `${folder}/plan.json`;
  if (valid) await write("contract", valid, "python", "valid");
  const settings = { tolerance: TOLERANCE, valid: valid && "contract.py:valid" };
  await Deno.writeTextFile(plan, JSON.stringify(settings));
  const sides = [
    await write("base", pair.base, language, entry),
    await write("head", pair.head, pair.head_language ?? language, pair.head_entry ?? entry),
  ];
  return { sides, plan };
}

async function call({ path, entry }: Written["sides"][number], input: string): Promise<Called> {
  const command = path.endsWith(".py")
    ? python("replay_plain.py", path, entry, input)
    : [Deno.execPath(), "run", "-R", "-E", `${ROOT}/bench/replay_plain.ts`, path, entry, input];
  // A side that never ends may also allocate without end.
  const cap = path.endsWith(".py") ? "ulimit -v 1000000;" : "";
  const { success, stdout } = await new Deno.Command("sh", {
    args: ["-c", `${cap} exec "$@"`, "sh", ...command],
    env: { PYTHONHASHSEED: "0" },
    signal: AbortSignal.timeout(HANG_MS),
  }).output();
  return success ? JSON.parse(new TextDecoder().decode(stdout)) : { shown: "no answer" };
}

function isClose(a: unknown, b: unknown): boolean {
  if (typeof a === "number" && typeof b === "number") {
    return Math.abs(a - b) <= 1e-12 * Math.max(Math.abs(a), Math.abs(b));
  }
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  return Object.keys(a).length === Object.keys(b).length &&
    Object.entries(a).every(([key, value]) => isClose(value, Reflect.get(b, key)));
}

/** Whether the sides differ on `input` when each is called by a plain script. */
export async function isReal({ sides }: Written, input: string): Promise<boolean> {
  const [a, b] = await Promise.all(sides.map((side) => call(side, input))) as [Called, Called];
  const oneLanguage = new Set(sides.map(({ path }) => path.endsWith(".py"))).size === 1;
  if (oneLanguage) return a.shown !== b.shown;
  return a.threw !== b.threw || !isClose(a.plain, b.plain);
}
