/** The lines of `go test -bench` that hold a result. */
import type { Edition } from "../../../core/edition.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { withoutColours } from "../../../core/text.ts";

const NUMBER = /^([+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?|NaN|[+-]?Inf)$/;
const STANDARD_UNITS = ["ns/op", "B/op", "allocs/op", "MB/s"];

export const RERUN = "Run the benchmark again, or remove the line.";

/** Without colours, or the time that a CI log puts before each line. */
export function undecorated(text: string, edition: Edition): string {
  if (edition < 2) return text;
  const untimed = text.replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /gm, "");
  // deno-lint-ignore no-control-regex
  return edition >= 3 ? withoutColours(untimed) : untimed.replace(/\x1b\[[\d;]*[A-Za-z]/g, "");
}

/** Where Go's own output starts, after something that was printed with no line end. */
const GO_RESUMES = /(?=goos: \w+$|--- (?:FAIL|SKIP): Benchmark|Benchmark\S{1,500} *\t)/;

/** The parts of a line, where a benchmark's printing and Go's own run together. */
export function unglued(line: string): string[] {
  if (/^\s*(\S+\.go:\d+: |ok\s|FAIL\s)/.test(line)) return [line];
  const own = /^\s*Benchmark\S*/.exec(line)?.[0] ?? "";
  const [first, ...rest] = line.slice(own.length).split(GO_RESUMES);
  return [own + first, ...rest];
}

/** The result that `text` ends in, without what the benchmark printed before it. */
export function afterPrinting(text: string): string {
  // After another name, it would be that benchmark's.
  if (text.includes("Benchmark")) return text;
  return /(?<!\d)\d+\t *([\d.]+|NaN) \S+\/\S.*/.exec(text)?.[0] ?? text;
}

/** Reads `ITERATIONS VALUE UNIT [VALUE UNIT…]`. `cut` says that the file ends within this line. */
export function readResult(text: string, line: number, cut: boolean): Map<string, number> {
  const [iterations = "", ...words] = text.trim().split(/\s+/), values = new NameMap<number>();
  const refuse = (problem: string, word: string): never => {
    const quoted = JSON.stringify(word.slice(0, 40));
    throw new Refusal(`line ${line}: ${quoted} ${problem}`, RERUN);
  };
  if (!/^[1-9]\d*$/.test(iterations)) refuse("is not a count of iterations", iterations);
  if (words.length === 0) refuse("iterations have no value after them", iterations);
  for (let index = 0; index < words.length; index += 2) {
    const word = words[index]!, unit = words[index + 1];
    if (!NUMBER.test(word)) refuse("is not a number", word);
    if (unit === undefined || NUMBER.test(unit)) return refuse("has no unit", word);
    if (values.has(unit)) refuse("is given twice", unit);
    if (word.startsWith("-") && STANDARD_UNITS.includes(unit)) refuse("is negative", word);
    values.set(unit, Number(word.replace("Inf", "Infinity")));
  }
  const last = words.at(-1)!;
  if (cut && STANDARD_UNITS.some((unit) => unit !== last && unit.startsWith(last))) {
    refuse("is a unit that was cut short", last);
  }
  return values;
}

/** Whether what follows a name is meant as its result, and is not something that it printed. */
export function isResult(text: string): boolean {
  return /^\d+ *\t|^\d+\s+[\d.]+\s/.test(text) || text.includes(" ns/op");
}

/** The name that a line opens with, and the rest. Prose and logs may open with such a word too. */
export function splitName(text: string): [name: string, rest: string] | undefined {
  const [opening, name, gap] = /^(Benchmark(?!\p{Ll})\S*)(\s*)/u.exec(text) ?? [];
  if (opening === undefined || name === undefined) return undefined;
  const rest = text.slice(opening.length);
  if (isResult(rest) || rest.startsWith("--- ")) return [name, rest];
  return name === "Benchmark" || (gap === " " && !/^\d/.test(rest)) ? undefined : [name, rest];
}
