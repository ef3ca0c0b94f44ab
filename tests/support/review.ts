/** A small synthetic pack, and replies to it. */
import { fileText } from "../../core/json/writer.ts";
import { packOf } from "../../core/review/pack.ts";
import { ingestReview, render } from "../../mod.ts";

export const DIFF = "@@ -8,3 +8,3 @@\n def half(n):\n-    return n // 2\n+    return n / 2\n \n";

export function changed(path: string, diff = DIFF) {
  return { path, status: "modified", diff };
}

export function pack(more = {}) {
  const commits = { base: "a".repeat(40), head: "b".repeat(40) };
  const empty = { focus: [], budget: 1000, context: [], omitted: [], evidence: [] };
  return packOf({ ...commits, ...empty, files: [changed("src/a.py")], ...more });
}

export const PACK = pack();

export function finding(more = {}) {
  const opinion = { severity: "high", category: "logic_error", confidence: "plausible" };
  return {
    summary: "It gives a float.",
    detail: "",
    ...opinion,
    file: "src/a.py",
    line: 9,
    ...more,
  };
}

export function reply(findings: object[] = [], { hash } = PACK, claims: object[] = []): string {
  return JSON.stringify({ pack: hash, findings, claims }, null, 2);
}

/** The stored result of a reply. */
export function review(text, of = PACK, options = {}) {
  return JSON.parse(ingestReview(text, fileText(of), options).text);
}

/** What a reader is told of a reply. */
export function told(text, of = PACK): string {
  return render(ingestReview(text, fileText(of)), "text").replace(/\s+/g, " ");
}
