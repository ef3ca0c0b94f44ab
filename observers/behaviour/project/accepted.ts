/** The files in which a change says what it means to alter. */
import { join } from "node:path";
import { parse } from "../../../core/json/encoding.ts";
import { listOf, objectOf, oneOf } from "../../../core/members.ts";
import { type Acceptance, ACCEPTED_SCHEMA, readAcceptance } from "../../../core/replay/change.ts";
import { sha256 } from "../../../core/sha256.ts";
import { access } from "../../../host/files.ts";
import { readDocument } from "../../../host/input.ts";
import type { Checkout } from "../request.ts";
import { asUsage } from "../usage.ts";

const FOLDER = ".crosscheck/accepted";

const readFile = objectOf({ schema: oneOf([ACCEPTED_SCHEMA]), accepted: listOf(readAcceptance) });

/** Only the files that head adds count, so what an earlier change accepted excuses nothing now. */
export function acceptedBy({ paths, trees }: Checkout): Acceptance[] {
  // Git takes a new file for the rename of one like it that the change has cleared away.
  const added = paths.filter(({ base, head }) =>
    base !== head && head?.startsWith(`${FOLDER}/`) && head.endsWith(".json")
  );
  return added.flatMap(({ head }) =>
    asUsage(head!, () => readFile(parse(readDocument(join(trees[1]!.root, head!))), "").accepted)
  );
}

/** Its name comes from its text and the base `commit`, so two changes never write the same file. Gives its path from `top`. */
export function writeAccepted(top: string, commit: string, accepted: Acceptance[]): string {
  const text = `${JSON.stringify({ schema: ACCEPTED_SCHEMA, accepted }, null, 2)}\n`;
  const subject = accepted[0]!.subject.split(/[: ]+/).slice(0, 2).join(" ").replace(/^\S*\//, "");
  const name = subject.replace(/\W+/g, "-").replace(/^-|-$/g, "").slice(0, 40);
  const path = `${FOLDER}/${name}-${sha256(commit + text).slice(0, 8)}.json`;
  access("write", path, () => {
    Deno.mkdirSync(join(top, FOLDER), { recursive: true });
    Deno.writeTextFileSync(join(top, path), text);
  });
  return path;
}
