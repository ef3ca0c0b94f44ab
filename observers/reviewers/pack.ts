/** Packs a change of the current repository for a reviewer. */
import { maskedFile, versionsOf } from "../../core/review/masked.ts";
import { OMISSIONS, type Pack, packOf } from "../../core/review/pack.ts";
import { type KnownSecret, secretsOfText } from "../../core/secrets/known.ts";
import { countingTags, scrubberOf } from "../../core/secrets/scrub.ts";
import { few } from "../../core/wording.ts";
import { CannotRun } from "../../host/exit.ts";
import { openRepository } from "../../host/git.ts";
import { type Change, committedChange, uncommittedChange, WHOLE_FILE } from "./change.ts";

/** The files that a pack leaves out, with one phrase for each reason. */
export function omissionsOf({ omitted }: Pack): string[] {
  return [...Map.groupBy(omitted, ({ reason }) => reason)].map(([reason, files]) =>
    `${few(files.map(({ path }) => path), 5)} (${OMISSIONS[reason]})`
  );
}

type Beside = Pick<Pack, "intent" | "task" | "focus" | "budget" | "context" | "evidence">;

/** `whole` is the same change with its files in full. A secret that one part names is masked in all. */
function maskedPack(change: Change, whole: Change, beside: Beside, known: KnownSecret[]): Pack {
  const { intent, task, focus, budget, context, evidence } = beside;
  const versions = new Map(whole.files.map((file) => [file.path, versionsOf(file)]));
  const scrub = scrubberOf([
    ...known,
    ...[...versions].flatMap(([path, texts]) => texts.flatMap((text) => secretsOfText(text, path))),
    ...context.flatMap(({ path, text }) => secretsOfText(text, path)),
    ...secretsOfText(`${intent}\n${task}`),
  ], countingTags());
  const files = change.files.map((file) => {
    const texts = versions.get(file.path);
    // An edit between the two readings could bring a line that was never judged.
    const lines = new Set(texts?.flatMap((text) => text.split("\n")));
    if (
      !texts ||
      !versionsOf(file).every((text) =>
        text === "" || text.split("\n").every((it) => lines.has(it))
      )
    ) {
      throw new CannotRun(`${file.path} changed while it was being packed. Pack it again`);
    }
    return maskedFile(file, texts, scrub);
  });
  return packOf({
    ...change,
    files,
    intent: intent && scrub(intent),
    task: task && scrub(task),
    focus: focus.map((term) => scrub(term)),
    budget,
    context: context.map(({ path, text }) => ({ path, text: scrub(text, path) })),
    evidence: evidence.map((it) => ({ ...it, summary: scrub(it.summary) })),
  });
}

export async function packChange(
  which: "staged" | "unstaged" | { since: string } | { range: string },
  beside: Beside,
  known: KnownSecret[],
): Promise<Pack> {
  const repository = await openRepository(".");
  const read = (context?: number): Promise<Change> =>
    typeof which === "string" || "since" in which
      ? uncommittedChange(repository, which, context)
      : committedChange(repository, which.range, context);
  const pack = maskedPack(await read(), await read(WHOLE_FILE), beside, known);
  const left = omissionsOf(pack);
  if (pack.files.length > 0) return pack;
  throw new CannotRun(
    left.length === 0
      ? "the diff is empty, so there is nothing to review"
      : `there is nothing to review. Left out: ${left.join("; ")}`,
  );
}
