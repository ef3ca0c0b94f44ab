import assert from "node:assert/strict";
import { parse } from "../../../core/json/encoding.ts";
import { spell } from "../../../core/replay/spell.ts";
import { crosscheck, explain, render } from "../../../mod.ts";
import { portAndOriginal, recording, returned, threw, trial } from "../../support/replay.ts";
import { AWKWARD } from "../../support/reports.ts";

function compared(a, b, options) {
  return crosscheck(
    [["a.py", a], ["b.py", b]].map(([name, json]) =>
      recording(name, [trial('["it\'s"]', returned(json))], options)
    ),
  );
}

/** What each side's value shows from its mark on. */
function marked(a, b) {
  return explain(compared(a, b)).sections[0].rows.map(({ cells, mark }) => cells[2].slice(mark));
}

Deno.test("values are spelled as each language would", () => {
  for (
    const [json, python, javascript] of [
      [
        '[null,true,1.0,-0.0,"a\\n"]',
        "[None, True, 1.0, -0.0, 'a\\n']",
        '[null, true, 1, -0, "a\\n"]',
      ],
      ['{"a":{"$":"float","v":"-inf"}}', "{'a': float('-inf')}", "{a: -Infinity}"],
      ['{"$":"tuple","v":[{"$":"set","v":[]}]}', "(set(),)", "[new Set([])]"],
      ['{"$":"map","v":[[1,2]]}', "{1: 2}", "new Map([[1, 2]])"],
      ['{"$":"bytes","v":"6100"}', "b'a\\x00'", "Uint8Array [97, 0]"],
      ['{"$":"object","class":"P","v":{"x":1}}', "P(x=1)", "P {x: 1}"],
    ]
  ) {
    assert.equal(spell(parse(json), "python"), python);
    assert.equal(spell(parse(json), "javascript"), javascript);
  }
});

Deno.test("the mark is on the first difference that counts, however far in", () => {
  assert.deepEqual(marked("[0.30000000000000004,125]", "[0.3,135]"), ["25]", "35]"]);
  assert.deepEqual(marked("[1]", "[1,2]"), ["]", "2]"]);
  assert.deepEqual(marked("0", "0.0"), ["", ".0"]);
  assert.deepEqual(marked(...["x", "y"].map((it) => `"${"a".repeat(5000)}${it}"`)), ["x'", "y'"]);
});

Deno.test("every format leads with the smallest witness and the command that reruns it", () => {
  const result = crosscheck(portAndOriginal());
  for (const format of ["text", "markdown", "junit", "html"]) {
    const text = render(result, format).replaceAll("&#39;", "'");
    const places = [
      "f([0, 2, 5])",
      "[0.0, 1.0, 3",
      "replay smooth.py:f smooth.ts:f --example '[[0,2,5]]' --sweep 0",
      "B refused: it tried to write a file",
    ].map((part) => text.indexOf(part));
    assert.ok(places[0] >= 0, format);
    assert.deepEqual(places, places.toSorted((a, b) => a - b), format);
  }
  assert.match(render(result, "html"), /3<mark>\.5<\/mark>/);
  assert.match(render(result, "text"), /\n {4}A {2}returned {2}\[0\.0, 1\.0, 3\.5\]\n {29}\^\n/);
});

Deno.test("the command quotes its input, and carries the flags", () => {
  const { command } = explain(compared("1", "2", { flags: ["--plan", "my plan"] })).sections[0];
  assert.ok(command.endsWith(`b.py:f --plan 'my plan' --example '["it'\\''s"]' --sweep 0`));
});

Deno.test("CONSISTENT says how many cases, and that it is no proof", () => {
  assert.match(explain(compared("1", "1")).cause, /^1 case of f agrees\. This is not a proof/);
});

Deno.test("JUnit fails no function that the gate lets through", () => {
  const sides = ["a.py", "b.py"].map((name) =>
    recording(name, [], { subject: { settings: { intended: true } } })
  );
  assert.match(render(crosscheck(sides), "junit"), /errors="2"/);
  assert.match(render(crosscheck(sides, { gate: "regression" }), "junit"), /errors="0"/);
});

Deno.test("users' text in a witness stays text", () => {
  for (const text of [...AWKWARD.map(([text]) => text), "```", "\0", "::error::x"]) {
    const json = JSON.stringify(text), subject = { name: `${text}.` };
    const outcomes = [returned(json), returned(JSON.stringify(`${text}<b>`)), threw(text, text)];
    const result = crosscheck(
      outcomes.map((outcome) => recording("a.ts", [trial(`[${json}]`, outcome)], { subject })),
    );
    assert.equal(result.verdict, "DIVERGENT");
    for (const format of ["text", "markdown", "junit", "html"]) {
      // deno-lint-ignore no-control-regex
      assert.doesNotMatch(render(result, format), /[\0-\t\v-\x1f\u202e]|^\s*::|##\[/m, format);
    }
    for (const format of ["junit", "html"]) {
      assert.doesNotMatch(render(result, format), /<img|<script/);
    }
    const outside = render(result, "markdown").replace(/^(`{3,})\w+\n.*?\n\1$|`[^`\n]+`/gms, "");
    assert.doesNotMatch(outside, /<img|<b>|`/);
  }
});
