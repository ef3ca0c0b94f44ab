/** The columns that say how a row's run ended. Only what is known to be good passes. */

export type StatusColumn = [name: string, index: number, good: Pick<RegExp, "test">];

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

/** Headings that may also name a condition, as in a cold or warm `state`. */
const MAY_TELL = /(^|_)(status|state|result|outcome|verdict|conclusion)$/;
export const BAD = new RegExp(
  "^(fail(ed|ure)?|error(ed)?|exception|crash(ed)?|killed|abort(ed)?|cancell?ed|interrupted|panic" +
    "|time(d)?[ _-]?out|oom|out of memory|dnf|invalid|incomplete|running|pending|not ok|skip(ped)?)\\b",
  "i",
);
const FLAG =
  /^(is_)?(error_occurred|has_error|timed_?out|timeout|oom|crashed|killed|aborted|failure)$/;
const MESSAGE = /^(err|exception|traceback|error_msg|fail(ure)?_reason)$/;

export function statusColumns(header: string[]): StatusColumn[] {
  return header.flatMap((name, index): StatusColumn[] =>
    PASSES.has(name) ? [[name, index, PASSES.get(name)!]] : []
  );
}

/** A column that counts as a status only because one of its `cells` reports a failure. */
export function shownStatus(
  name: string,
  index: number,
  cells: () => string[],
): StatusColumn | undefined {
  const some = (sign: RegExp): boolean => cells().some((cell) => sign.test(cell));
  if (MAY_TELL.test(name) && some(BAD)) return [name, index, GOOD];
  if (FLAG.test(name) && some(name === "timeout" ? /^(true|yes)$/i : /^(true|yes|1)$/i)) {
    return [name, index, PASSES.get("failed")!];
  }
  if (MESSAGE.test(name) && some(/^\p{L}{2}.{4}/u)) return [name, index, /^(|none|null)$/i];
  if (/^(rc|exit|retcode)$/.test(name) && some(/^-?[1-9]\d*$/)) return [name, index, /^0$/];
  return /^(is_)?valid$/.test(name) && some(/^(false|no|0)$/i)
    ? [name, index, SUCCEEDED]
    : undefined;
}

/** Whether a row was skipped, or else the first column by which it failed, if any. */
export function endingOf(
  columns: StatusColumn[],
  cells: string[],
): "skipped" | StatusColumn | undefined {
  const cell = (index: number): string => cells[index] ?? "";
  const bad = columns.filter(([, index, good]) => !good.test(cell(index)));
  if (!bad.some(([, index]) => SKIPPED.test(cell(index)))) return bad[0];
  // A skipped row has no success and no exit code to show, but an error is still a failure.
  return bad.find(([, index, good]) =>
    cell(index) !== "" && !SKIPPED.test(cell(index)) && good !== SUCCEEDED
  ) ?? "skipped";
}
