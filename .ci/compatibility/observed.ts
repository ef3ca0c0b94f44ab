/** Everything that a release's `run`, `replay` and `review` store, corpora included. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Library, Stored } from "./evidence.ts";
import { output } from "./surface.ts";

/** By the folder that `observe.sh` puts them in. */
const KINDS = {
  run: "run",
  replay: "replay",
  base: "replay --base",
  review: "review",
  corpus: "corpus",
} as const;

/** What the release in `tree`, whose library is `maker`, stores. The files are left in `folder`. */
export async function observedEvidence(
  maker: Library,
  tree: string,
  folder: string,
): Promise<Stored[]> {
  const script = join(import.meta.dirname!, "observe.sh");
  await output(tree, "env", `DENO=${Deno.execPath()}`, "bash", script, tree, folder);
  return Object.entries(KINDS).flatMap(([name, kind]) =>
    readdirSync(join(folder, name), { recursive: true, encoding: "utf8" })
      .filter((from) => /\.jsonl?$/.test(from))
      .map((from) => {
        const text = Deno.readTextFileSync(join(folder, name, from)), then = maker.verify(text);
        if (!then.valid) throw new Error(`The ${kind} ${from} never verified: ${then.reason}`);
        return { kind, from, text, options: {}, then };
      })
  );
}

/** Why the command in `root` does not run the cases of the stored corpus and keep them, if so. */
export async function corpusProblems(root: string, folder: string): Promise<string[]> {
  const corpus = join(folder, "corpus/m.jsonl"), before = Deno.readTextFileSync(corpus);
  const source = "def half(n): return n // 2\ndef other(n): return [n]\n";
  Deno.writeTextFileSync(join(folder, "m.py"), source);
  const words = "replay m.py:half m.py:other --example [987] --sweep 0 --record again --corpus";
  const args = ["run", "-A", join(root, "cli.ts"), ...words.split(" "), corpus];
  const { code } = await new Deno.Command(Deno.execPath(), { args, cwd: folder }).output();
  if (code !== 3) return [`a replay with a stored corpus exits ${code}`];
  const ran = Deno.readTextFileSync(join(folder, "again/a.jsonl")).includes('"origin":"corpus"');
  const kept = Deno.readTextFileSync(corpus).startsWith(before);
  return [ran || "a stored corpus was not run", kept || "a stored corpus was rewritten"]
    .filter((problem) => problem !== true);
}
