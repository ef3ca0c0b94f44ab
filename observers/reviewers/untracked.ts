/** Reads the files that git does not track yet. New source is part of a change before it is added. */
import { isUtf8 } from "node:buffer";
import { join } from "node:path";
import { MIB } from "../../core/limits.ts";
import { LEFT_BY_TOOLS, mayBeSource } from "../../core/review/files.ts";
import type { Pack } from "../../core/review/pack.ts";
import { isCode } from "../../core/secrets/files.ts";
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

/** A link counts, since only its target's name is packed. */
function isProgram(path: string, text: string): boolean {
  return isCode(path) || path.endsWith(".sh") || text.startsWith("#!") ||
    Deno.lstatSync(path).isSymlink;
}

/** Programs, as added files. All else is only named, since nobody chose to share it. */
export async function untrackedFiles(
  repository: Repository,
): Promise<Pick<Pack, "files" | "omitted">> {
  const words = ["ls-files", "--others", "--exclude-standard", "-z"];
  const listed = await git(repository, words, { content: true, inherit: true });
  const paths = listed.split("\0").filter(Boolean).map((it) => LEFT_BY_TOOLS.exec(it)?.[0] ?? it);
  const found: Pick<Pack, "files" | "omitted"> = { files: [], omitted: [] };
  for (const path of new Set(paths)) {
    const left = { path, reason: "untracked" } as const;
    const place = join(repository.top, path);
    const text = mayBeSource(left) ? ifPossible(() => textOf(place)) : undefined;
    if (text !== undefined && isProgram(place, text)) {
      found.files.push({ path, status: "added", diff: asAdded(text) });
    } else if (!OWN_DOCUMENT.test(text ?? "")) found.omitted.push(left);
  }
  return found;
}
