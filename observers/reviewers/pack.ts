/** Packs a change of the current repository for a reviewer. */
import { holdsSecret } from "../../core/review/files.ts";
import { OMISSIONS, type Pack, packOf } from "../../core/review/pack.ts";
import { few } from "../../core/wording.ts";
import { CannotRun } from "../../host/exit.ts";
import { openRepository } from "../../host/git.ts";
import { committedChange, uncommittedChange } from "./change.ts";

/** The files that a pack leaves out, with one phrase for each reason. */
export function omissionsOf({ omitted }: Pack): string[] {
  return [...Map.groupBy(omitted, ({ reason }) => reason)].map(([reason, files]) =>
    `${few(files.map(({ path }) => path), 5)} (${OMISSIONS[reason]})`
  );
}

/** `keys` are texts that must not be packed. */
export async function packChange(
  which: "staged" | "unstaged" | { range: string },
  beside: Pick<Pack, "intent" | "task" | "focus" | "budget" | "context" | "evidence">,
  keys: string[],
): Promise<Pack> {
  const { intent, task, focus, evidence } = beside;
  if (holdsSecret([intent, task, ...focus, ...evidence.map((it) => it.summary)].join("\n"), keys)) {
    throw new CannotRun(
      "the intent, task, focus or evidence holds what looks like a key. Remove it",
    );
  }
  const repository = await openRepository(".");
  const change = typeof which === "string"
    ? await uncommittedChange(repository, which)
    : await committedChange(repository, which.range);
  const pack = packOf({ ...change, ...beside }, keys), left = omissionsOf(pack);
  if (pack.files.length > 0) return pack;
  throw new CannotRun(
    left.length === 0
      ? "the diff is empty, so there is nothing to review"
      : `there is nothing to review. Left out: ${left.join("; ")}`,
  );
}
