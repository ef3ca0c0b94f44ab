/** Finds the runs in a log to which `cargo bench` has written more than once. */
import { cutAt } from "../runs.ts";
import { periodOf } from "../timings/lanes.ts";
import type { ToolFile } from "../tool.ts";
import { BENCH, linesOf, TIME } from "./cargo_lines.ts";

/** Cargo names each binary with a hash of its package and its options. */
const BINARY = /^Running .*\bdeps[/\\]/;
const OPENING = /^running \d+ tests?$|^Benchmarking /;

function isResult(line: string): boolean {
  return BENCH.test(line) || TIME.test(line);
}

/** A run starts where a binary starts again. Namesakes in two binaries are two benchmarks. */
function startsByBinary(lines: string[]): number[] {
  const starts: number[] = [];
  const seen = new Set<string>();
  const lastResult = lines.findLastIndex(isResult);
  let measured = false;
  for (const [index, line] of lines.entries()) {
    measured ||= isResult(line);
    if (!BINARY.test(line)) continue;
    if (seen.has(line) && measured && index < lastResult) {
      starts.push(index);
      seen.clear();
      measured = false;
    }
    seen.add(line);
  }
  return starts;
}

/** `>> log` leaves out the binaries, which cargo names on stderr. Then the whole list must repeat. */
function startsByName(lines: string[]): number[] {
  const names: string[] = [];
  const starts: number[] = [];
  let opening: number | undefined;
  let test = "";
  for (const [index, line] of lines.entries()) {
    if (OPENING.test(line)) opening ??= index;
    test = /^[i.]*test (.+?) \.\.\./.exec(line)?.[1] ?? test;
    if (!isResult(line)) continue;
    const name = line.slice(0, TIME.exec(line)?.index).trim();
    // Criterion puts a long name on the line before its result.
    names.push(BENCH.test(line) ? test : name || (lines[index - 1] ?? ""));
    starts.push(opening ?? (name === "" ? index - 1 : index));
    opening = undefined;
  }
  const period = periodOf(names);
  return period === undefined ? [] : starts.filter((_, nth) => nth > 0 && nth % period === 0);
}

export function cargoRuns(file: ToolFile): ToolFile[] {
  const lines = linesOf(file.text);
  const namesBinaries = lines.some((line) => BINARY.test(line));
  return cutAt(file, lines, namesBinaries ? startsByBinary(lines) : startsByName(lines));
}
