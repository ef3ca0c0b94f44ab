/** What `replay` shows and writes: its progress, the recordings, the bundle and the report. */
import { CROSSCHECK, type CrosscheckOptions } from "../api/crosscheck.ts";
import { sourceOf } from "../api/read/source.ts";
import { finish } from "../api/work.ts";
import { attempt, Refusal } from "../core/refusal.ts";
import type { Recording } from "../core/replay/model.ts";
import { recordingText } from "../core/replay/recording.ts";
import { visible } from "../core/text.ts";
import { count, listed } from "../core/wording.ts";
import { CannotRun, EXIT } from "../host/exit.ts";
import { access } from "../host/files.ts";
import { inform, writeAll } from "../host/terminal.ts";
import type { Progress } from "../observers/behaviour/job.ts";
import { emit } from "./output.ts";
import { present, type ReportOptions } from "./present.ts";
import { bundleOf } from "../api/bundle_recordings.ts";
import { withoutChains } from "./unsaved.ts";

export interface OutputOptions
  extends ReportOptions, Pick<CrosscheckOptions, "tolerance" | "gate"> {
  bundle?: string;
  record?: string;
}

/** On a terminal, long work gets a line that updates, and that is gone afterwards. */
export async function withProgress<T>(
  work: (note: (state: Progress) => void) => Promise<T>,
): Promise<T> {
  if (!Deno.stderr.isTerminal()) return await work(() => {});
  const show = (text: string): void =>
    writeAll(Deno.stderr, new TextEncoder().encode(`\r\x1b[K${text}`));
  let state: Progress | undefined;
  const timer = setInterval(() => {
    const { name = "", cases = 0, differences = 0 } = state ?? {};
    const so = `${count(cases, "case")}, ${count(differences, "difference")}`;
    show(state ? `Replaying ${visible(name).slice(-30)}: ${so}` : "Starting the sides");
  }, 250);
  try {
    return await work((latest) => state = latest);
  } finally {
    clearInterval(timer);
    show("");
  }
}

export function recordPaths(folder: string, sides: number): string[] {
  return Array.from({ length: sides }, (_, side) => `${folder}/${"abcdefgh"[side]}.jsonl`);
}

/** Empties `recordings`, which are large, as it goes. Gives the exit code. */
export function report(recordings: Recording[], options: OutputOptions): number {
  const { tolerance, gate, bundle, record } = options;
  const paths = record === undefined ? undefined : recordPaths(record, recordings.length);
  const names = paths ?? recordings.map(({ side }) => side.name);
  const texts = names.map(() => recordingText(recordings.shift()!));
  if (record !== undefined && paths) {
    access("write", record, () => Deno.mkdirSync(record, { recursive: true }));
    paths.forEach((path, side) => emit(texts[side]!, path));
    inform(`Recorded ${listed(paths)}`);
    if (texts.length === 1) return EXIT.done;
  }
  const sources = texts.map((text, side) => ({ ...sourceOf(text), name: names[side]! }));
  const result = finish(CROSSCHECK.run(sources, { tolerance, gate }));
  const code = present(paths ? result : withoutChains(result, bundle), sources, options);
  if (bundle !== undefined) {
    const made = attempt(() => {
      if (result.verdict === "INVALID") throw new Refusal(result.reason);
      return { valid: true as const, ...bundleOf(result.text, texts) };
    });
    if (!made.valid) throw new CannotRun(`cannot write ${bundle}: ${made.reason}. Use --record`);
    emit(made.text, bundle);
    inform(`Bundled in ${bundle}; hash ${made.hash}`);
  }
  return code;
}
