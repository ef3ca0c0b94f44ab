/** The names of the tests that failed, from what the usual runners print. */
import { stripVTControlCharacters } from "node:util";

const FAILURES = [
  // pytest, and unittest
  /^(?:FAILED|ERROR) (\S+\.\w+(?:::.*?)?)(?: - .*)?$/,
  /^(?:FAIL|ERROR): (\S+ \([\w.]+\))/,
  // TAP, and Node's own reporter
  /^\s*not ok \d+ (?:- )?(?!.*# TODO)(.+)$/,
  /^\s*✖ (.+) \([\d.]+ms\)$/,
  // Deno and Cargo, Go, Jest, Vitest
  /^\s*(?:test )?(.+) \.\.\. FAILED(?: \(.*\))?$/,
  /^\s*--- FAIL: (\S+)/,
  /^\s*● (?!Console$)(.+)$/,
  /^\s*FAIL {2}(.+)$/,
];
const LONGEST_LINE = 2000;

export function failuresIn(output: string): string[] {
  const names = stripVTControlCharacters(output).split(/\r?\n/).flatMap((line) => {
    const start = line.slice(0, LONGEST_LINE);
    return FAILURES.map((pattern) => pattern.exec(start)?.[1]?.trim()).find(Boolean) ?? [];
  });
  return [...new Set(names)].sort();
}
