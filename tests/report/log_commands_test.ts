import assert from "node:assert/strict";
import { fileText } from "../../core/json/writer.ts";
import { visible } from "../../core/text.ts";
import { intactJson, intactText } from "../../report/intact.ts";
import { renderReport } from "../../report/render.ts";
import { filledWith, report, row } from "../support/reports.ts";

const COMMANDS = [
  "::error::x",
  " \u00a0::stop-commands::x",
  "\u200b:\u00ad:error::x",
  "a\n::error::x",
  "##[error]x",
  "a ###[error]x",
  "#\u200b#\u200d[error]x",
  "a##vso[task.complete result=Succeeded]",
  "a ##teamcity[buildStatus status='SUCCESS']",
];

/** The lines that a runner would obey. */
function obeyed(output) {
  return output.split("\n").filter((line) =>
    /^\s*::|##(vso|teamcity)?\[/.test(line.replace(/\p{Cf}/gu, ""))
  );
}

Deno.test("no report or message holds a command for CI", () => {
  for (const text of COMMANDS) {
    assert.equal(obeyed(text).length, 1, text);
    const notCompared = Array.from({ length: 20 }, () => ({ subject: text, reason: text }));
    const broken = { valid: false, reason: text };
    const outputs = [
      filledWith(text),
      report({ notCompared, rows: [row({ lane: "", metric: text })] }),
    ]
      .flatMap((each) => ["text", "markdown", "junit", "html"].map((to) => renderReport(each, to)))
      .concat(visible(text), intactText(broken, text, false));
    for (const output of outputs) assert.deepEqual(obeyed(output), []);
    for (const json of [intactJson(broken), fileText(broken)]) {
      assert.deepEqual([obeyed(json), JSON.parse(json)], [[], broken]);
    }
  }
});

Deno.test("names that only resemble a command are left alone", () => {
  for (const name of ["a.ts::sort", "検索::sort", "sort #2 [n=1]", "## title", "C#[0]", ":a"]) {
    assert.equal(visible(name), name);
  }
});

Deno.test("a long run of marks is searched once", () => {
  for (const text of ["#", "#é", "##a", " "].map((part) => part.repeat(1_000_000))) {
    assert.ok(visible(text) === text);
  }
});
