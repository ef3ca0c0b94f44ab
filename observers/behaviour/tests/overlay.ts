/** Replaces some files of a temporary tree for a while. */
import { dirname, join } from "node:path";
import { access } from "../../../host/files.ts";
import { ifPossible } from "../../../host/if_possible.ts";

/** By path. `undefined` stands for a file that is not there. */
export type Contents = Map<string, { bytes: Uint8Array; mode?: number } | undefined>;

export function contentsOf(root: string, paths: string[]): Contents {
  return new Map(paths.map((path) => [
    path,
    ifPossible(() => ({
      bytes: Deno.readFileSync(join(root, path)),
      mode: Deno.statSync(join(root, path)).mode ?? undefined,
    })),
  ]));
}

/** Gives both trees the same `paths`: the first one's, or else the second's. */
export function makeAlike(roots: string[], paths: string[]): void {
  const [first, second] = roots.map((root) => contentsOf(root, paths));
  const contents: Contents = new Map(paths.map((it) => [it, first!.get(it) ?? second!.get(it)]));
  for (const root of roots) overlay(root, contents);
}

/** Gives the function that puts back what was there. */
export function overlay(root: string, contents: Contents): () => void {
  const before = contentsOf(root, [...contents.keys()]);
  for (const [path, content] of contents) {
    const file = join(root, path);
    // Removed first, since writing through a link would change the file that it leads to.
    ifPossible(() => Deno.removeSync(file));
    if (content === undefined) continue;
    access("write", file, () => {
      Deno.mkdirSync(dirname(file), { recursive: true });
      Deno.writeFileSync(file, content.bytes, { mode: content.mode });
    });
  }
  return () => void overlay(root, before);
}
