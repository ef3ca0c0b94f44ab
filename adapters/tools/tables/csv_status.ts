/** The columns that say how a row's run ended. Only what is known to be good passes. */

export type StatusColumn = [name: string, index: number];

const GOOD = /^(ok|pass(ed)?|success(ful)?|succeeded|completed?|done|finished|measured|true|yes)$/i;
const SUCCEEDED = new RegExp(`${GOOD.source}|^(y|1(\\.0)?)$`, "i");
const SKIPPED = /^skip(ped)?$/i;

/** For each heading, the cells of a good row. */
const PASSES = new Map<string, RegExp>(([
  ["status outcome", GOOD],
  ["success succeeded ok passed", SUCCEEDED],
  ["failed", /^(|false|no|n|0(\.0)?)$/i],
  ["error error_message", /^$/],
  ["exit_code exitcode exit_status return_code returncode", /^0(\.0)?$/],
] as const).flatMap(([names, good]) => names.split(" ").map((name) => [name, good] as const)));

export function statusColumns(header: string[]): StatusColumn[] {
  return header.flatMap((name, index): StatusColumn[] => PASSES.has(name) ? [[name, index]] : []);
}

/** Whether a row was skipped, or else the first column by which it failed, if any. */
export function endingOf(
  columns: StatusColumn[],
  cells: string[],
): "skipped" | StatusColumn | undefined {
  const cell = (index: number): string => cells[index] ?? "";
  const bad = columns.filter(([name, index]) => !PASSES.get(name)!.test(cell(index)));
  if (!bad.some(([, index]) => SKIPPED.test(cell(index)))) return bad[0];
  // A skipped row has no success and no exit code to show, but an error is still a failure.
  return bad.find(([name, index]) =>
    cell(index) !== "" && !SKIPPED.test(cell(index)) && PASSES.get(name) !== SUCCEEDED
  ) ?? "skipped";
}
