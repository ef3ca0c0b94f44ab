import assert from "node:assert/strict";
import { render } from "../../mod.ts";
import { markdownReport } from "../../report/markdown.ts";
import { utf8 } from "../support/mod.ts";
import { AWKWARD, comparedLanes, filledWith, report, row } from "../support/reports.ts";

Deno.test("Markdown leaves no markup of a user's outside a code span", () => {
  const plain = markdownReport(filledWith("x")).split("\n");
  for (const [text, shown] of AWKWARD) {
    const lines = markdownReport(filledWith(text)).split("\n"), cause = lines[2];
    const pipes = (all) => all.filter((line) => line[0] === "|").map((l) => l.split("|").length);
    assert.equal(lines.length, plain.length, text);
    assert.deepEqual(pipes(lines), pipes(plain), text);
    assert.doesNotMatch(
      cause.replace(/`[^`]+`|&#\d+;|\\\./g, "x"),
      /[<>&*_~$@#[\]`\\|]|www\.|GH-|:\w|:\/|^\d+\. |^-/,
    );
    const read = cause.replace(
      /`([^`]+)`|&#(\d+);|\\(\.)/g,
      (_, code, entity, mark) => code ?? mark ?? String.fromCharCode(entity),
    );
    assert.equal(read, shown);
  }
});

Deno.test("Markdown fences a command that holds a fence", () => {
  assert.ok(markdownReport(report({ command: "a '```'" })).includes("````sh\na '```'\n````\n"));
});

Deno.test("Markdown lists every divergence of a thousand lanes, and counts the rest", () => {
  const text = render(comparedLanes(1000), "markdown");
  assert.equal(text.match(/\| \*\*DIVERGENT\*\* \|/g).length, 100);
  assert.match(text, /<summary>135 more rows \(85 DIVERGENT, 50 CONSISTENT\)/);
  assert.match(text, /850 more metrics agree/);
  assert.match(text, /\| lonely \|/);
  assert.doesNotMatch(text, /Cut to fit/);
});

Deno.test("Markdown fits a comment, and says how many rows it cut from each table", () => {
  const rows = Array(5000).fill(row({ verdict: "DIVERGENT" }));
  const notCompared = Array(5000).fill({ subject: "gone", reason: "why" });
  const text = markdownReport(report({ rows, notCompared, warnings: ["Beware."] }));
  assert.ok(utf8(text).length <= 60_000);
  const cut = [...text.matchAll(/Cut to fit: ([\d,]+) more rows/g)]
    .map(([, amount]) => Number(amount.replace(",", "")));
  const kept = [/\*\*DIVERGENT\*\*/g, /\| gone \|/g].map((pattern) => text.match(pattern).length);
  assert.deepEqual(cut, kept.map((amount) => 5000 - amount));
  assert.match(text, /- Beware\./);
});

Deno.test("Markdown fits a comment however long the texts are", () => {
  for (const unit of ["|", "検", "🔎", "* ", "`"]) {
    const text = markdownReport(filledWith(unit.repeat(70_000)));
    assert.ok(utf8(text).length <= 60_000, unit);
    assert.match(text, /more characters cut/);
    assert.ok(text.isWellFormed());
  }
});
