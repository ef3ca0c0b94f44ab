/** How `run`, `replay` and `review` end: they write their recordings, their report and their bundle. */
import { type Compared, type Comparison, explained, explanationOf } from "../api/comparison.ts";
import { compareSources, type CrosscheckOptions } from "../api/crosscheck.ts";
import { sourceOf } from "../api/read/source.ts";
import { finishAsync } from "../api/work.ts";
import { writeBundle } from "../core/bundle.ts";
import { type BundledSide, LABELS } from "../core/measure/side.ts";
import { attempt } from "../core/refusal.ts";
import { shellPath } from "../core/shell.ts";
import { listed } from "../core/wording.ts";
import { CannotRun, EXIT } from "../host/exit.ts";
import { access } from "../host/files.ts";
import type { Output } from "../host/outputs.ts";
import { inform } from "../host/terminal.ts";
import { emit, isFile } from "./output.ts";
import { present, type ReportOptions } from "./present.ts";

export interface EndingOptions extends ReportOptions {
  bundle?: string;
  record?: string;
}

/** How a command that is built on another changes its ending. */
interface Ending extends EndingOptions {
  /** Gives what is shown in place of the comparison, which the bundle still holds. */
  reword?(result: Compared): Compared;
  /** Takes the result, and then nothing is written. */
  deliver?(result: Comparison, sides: BundledSide[]): void;
}

/** The files that `--record` writes: `a`, `b` and so on, with `extension`. */
export function recordFiles(
  folder: string | undefined,
  sides: number,
  extension: string,
): Output[] {
  return [...folder === undefined ? "" : LABELS.slice(0, sides).toLowerCase()].map((label) => (
    { flag: "--record", path: `${folder!.replace(/\/$/, "")}/${label}.${extension}`, makes: folder }
  ));
}

/** Writes the report and, if it was asked for, the bundle. Gives the exit code. */
export async function conclude(
  result: Comparison,
  sources: { name: string }[],
  sides: BundledSide[],
  options: Ending,
): Promise<number> {
  const { bundle, reword, deliver } = options;
  if (deliver) {
    deliver(result, sides);
    return EXIT.done;
  }
  const code = await present(
    reword && result.verdict !== "INVALID" ? reword(result) : result,
    sources,
    options,
  );
  if (bundle === undefined || result.verdict === "INVALID") return code;
  const made = attempt(() => writeBundle(result.text, sides));
  if ("reason" in made) throw new CannotRun(`cannot write ${bundle}: ${made.reason}. Use --record`);
  emit(made.text, bundle);
  inform(`Bundled${isFile(bundle) ? ` in ${bundle}` : ""}; hash ${made.hash}`);
  return code;
}

/** Recordings that were not saved cannot be named in a command, so only a bundle recomputes them. */
function withoutRecordings(result: Compared, bundle: string | undefined): Compared {
  return explained(
    result,
    ({ maxAgreeing }) => ({ ...explanationOf(result, { maxAgreeing }), command: undefined }),
    isFile(bundle) ? () => `verify ${shellPath(bundle)}` : undefined,
  );
}

/** Saves the recordings in `files`, if there are any, and compares them. Gives the exit code. */
export async function concludeRecordings(
  recordings: { name: string; text: string }[],
  files: Output[],
  judging: CrosscheckOptions,
  options: Ending,
): Promise<number> {
  const { record, bundle } = options;
  if (record !== undefined) {
    access("write", record, () => Deno.mkdirSync(record, { recursive: true }));
    files.forEach(({ path }, side) => emit(recordings[side]!.text, path));
    inform(`Recorded ${listed(files.map(({ path }) => path))}`);
    if (recordings.length === 1) return EXIT.done;
  }
  const sources = recordings.map(({ name, text }, side) => (
    { ...sourceOf(text), name: files[side]?.path ?? name }
  ));
  const keep = bundle !== undefined;
  const { result, sides } = await finishAsync(compareSources(sources, judging, { keep }));
  const named = record !== undefined || result.verdict === "INVALID";
  const bundled = sides.map((side) => side.bundled!);
  return await conclude(
    named ? result : withoutRecordings(result, bundle),
    sources,
    bundled,
    options,
  );
}
