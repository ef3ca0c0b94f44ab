/** Reads the files that git does not track yet. New source is part of a change before it is added. */
import { isUtf8 } from "node:buffer";
import { basename, join } from "node:path";
import { MIB } from "../../core/limits.ts";
import { LEFT_BY_TOOLS, mayBeSource } from "../../core/review/files.ts";
import type { Pack } from "../../core/review/pack.ts";
import { isCode } from "../../core/secrets/files.ts";
import { secrecyOf } from "../../core/secrets/names.ts";
import { git, type Repository } from "../../host/git.ts";
import { ifPossible } from "../../host/if_possible.ts";

const LARGEST = 16 * MIB;
/** An earlier pack, reply or result in the same folder is no part of the change. */
const OWN_DOCUMENT = /"schema": ?"crosscheck\.[\w-]+\.v\d+"|^\s*\{\s*"pack": ?"[\da-f]{64}"/;

/** `undefined` if it is no text. A link's text is its target, as it is for git. */
function textOf(path: string): string | undefined {
  const { isFile, isSymlink, size } = Deno.lstatSync(path);
  if (isSymlink) return Deno.readLinkSync(path);
  const bytes = isFile && size <= LARGEST ? Deno.readFileSync(path) : undefined;
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? new TextDecoder().decode(bytes) : undefined;
}

function asAdded(text: string): string {
  if (text === "") return "";
  const lines = text.replace(/\n$/, "").split("\n");
  return `@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join("")}`;
}

/** What may be source, as added files. All else is only named, since nobody chose to share it. */
export async function untrackedFiles(
  repository: Repository,
): Promise<Pick<Pack, "files" | "omitted">> {
  const words = ["ls-files", "--others", "--exclude-standard", "-z"];
  const listed = await git(repository, words, { content: true, inherit: true });
  const paths = listed.split("\0").filter(Boolean).map((it) => LEFT_BY_TOOLS.exec(it)?.[0] ?? it);
  const found: Pick<Pack, "files" | "omitted"> = { files: [], omitted: [] };
  for (const path of new Set(paths)) {
    const left = { path, reason: "untracked" } as const;
    // A file called `token` may hold one, with nothing in it to say so.
    const isNamedSecret = !path.includes(".") && secrecyOf(basename(path)) !== undefined;
    const text = mayBeSource(left) && !isNamedSecret
      ? ifPossible(() => textOf(join(repository.top, path)))
      : undefined;
    if (text === undefined) found.omitted.push(left);
    else if (isCode(path) || !OWN_DOCUMENT.test(text)) {
      found.files.push({ path, status: "added", diff: asAdded(text) });
    }
  }
  return found;
}
