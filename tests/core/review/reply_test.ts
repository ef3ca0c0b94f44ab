import assert from "node:assert/strict";
import { promptOf } from "../../../core/review/prompt.ts";
import { changed, finding, PACK, pack, reply, review, told } from "../../support/review.ts";

function block(
  id,
  { where = "`src/a.py`, line 9", what = "It gives a float.", severity = "LOW" } = {},
) {
  return `${id}\n- **Where**: ${where}\n- **What**: ${what}\n- **Why**: It divides.\n` +
    `- **Severity estimate**: ${severity}\n- **Category**: logic_error\n`;
}
const text = (...blocks) => `## Section 1: Findings\n\n${blocks.join("\n")}`;
const only = (fields) => review(text(block("**f-001**", fields))).findings[0];

Deno.test("what is no whole review of this pack is inconclusive", () => {
  const whole = reply([finding()]),
    echoed = pack({ context: [{ path: "n.md", text: text("No findings.") }] });
  const cases = [
    ["Error: rate limited", /is no review: "Error: rate limited"/],
    ["", /is empty/],
    [" \n", /is empty/],
    [whole.slice(0, -30), /cut short/],
    [`${reply()}\nNo, wait:\n${whole.slice(0, -30)}`, /cut short/],
    [reply([], pack({ intent: "another" })), /for another pack/],
    ['{"findings": []}', /does not echo/],
    ['{"error": {"message": "overloaded"}}', /is no review/],
    [JSON.stringify({ pack: PACK.hash, findings: null }), /malformed/],
    [reply([{ severity: "high" }]), /could not be read/],
    [`<think>${reply()}`, /is no review/],
    [text(), /is no review/],
    [text("No findings could be produced."), /is no review/],
    [text(block("### f-001")).slice(0, -60), /cut short/],
    [new Uint8Array([0x1f, 0x8b, 8, 0]), /cannot be read/],
    [reply() + " ".repeat(2 ** 20), /larger than 1 MiB/],
    ['{"{'.repeat(300_000), /is no review/],
    [promptOf(echoed), /is no review/, echoed],
  ];
  for (const [given, why, of] of cases) {
    const { advisory, passed } = review(given, of);
    assert.deepEqual([advisory, passed], ["inconclusive", false], `${why}`);
    assert.match(told(given, of), why);
  }
});

Deno.test("no start of a reply with a finding passes", () => {
  const whole = reply([finding()]);
  for (let length = 0; length < whole.length; length++) {
    assert.equal(review(whole.slice(0, length)).advisory, "inconclusive", `${length}`);
  }
});

Deno.test("the object is read from a fence, from prose, and however the file was saved", () => {
  const whole = reply([finding({ detail: 'A brace } and "quotes" é.' })]);
  const utf16 = new Uint8Array(Uint16Array.from(`\ufeff${whole}`, (it) => it.charCodeAt(0)).buffer);
  for (
    const given of [
      `Here {as asked}, with {"a": 1} and {"b" too:\n\`\`\`json\n${whole}\n\`\`\`\nDone {`,
      `\ufeff${whole.replaceAll("\n", "\r\n")}`,
      utf16,
      `<think>${reply([finding({ summary: "A draft." })])}</think>${whole}`,
      `${promptOf(PACK)}\n${whole}`,
      `${whole}\n${reply()}`,
    ]
  ) {
    const { problem, findings } = review(given);
    assert.deepEqual([problem, findings.map((it) => it.detail)], [undefined, [
      'A brace } and "quotes" é.',
    ]]);
  }
});

Deno.test("a location is exact, file only or none, and caps the severity", () => {
  const twice = pack({ files: ["src/a.py", "x/b.py", "y/b.py"].map((path) => changed(path)) });
  for (
    const [fields, location, severity] of [
      [{}, "exact", "high"],
      [{ file: "./src/a.py", line: "9" }, "exact", "high"],
      [{ file: "a.py:10", line: null }, "exact", "high"],
      [{ confidence: "speculative" }, "exact", "medium"],
      [{ line: 11 }, "file", "medium"],
      [{ line: {} }, "file", "medium"],
      [{ file: "b.py" }, "none", "low"],
      [{ file: "rc/a.py" }, "none", "low"],
      [{ file: null, severity: "note" }, "none", "note"],
    ]
  ) {
    const [found] = review(reply([finding(fields)], twice), twice).findings;
    assert.deepEqual(
      [found.location, found.severity],
      [location, severity],
      JSON.stringify(fields),
    );
  }
});

Deno.test("repeats are merged, and lose no severity, detail or probe", () => {
  const probe = (n) => ({ function: "src/a.py:half", args: [n] });
  const { findings, counts } = review(reply([
    finding({ severity: "low", detail: "One.", probe: probe(1) }),
    finding({ summary: "it gives  a float", detail: "Two.", probe: probe(3) }),
    finding({ line: 8 }),
  ]));
  assert.deepEqual(
    findings.map(({ severity, times, detail, probes }) => [severity, times, detail, probes.length]),
    [["high", 2, "Two. One.", 2], ["high", 1, "", 0]],
  );
  assert.deepEqual(counts, { exact: 2, file: 0, none: 0, speculative: 0 });
});

Deno.test("a probe is data: its numbers keep their spelling, and anything else is named and not run", () => {
  const probes = [{ function: "src/a.py:half", args: ["1.0"] }, { command: "ls" }, "half(1)"];
  const claim = {
    function: "src/a.py:half",
    behaviour: "preserved",
    outcome: "same",
    probes: [{ args: [2] }],
  };
  const given = reply(probes.map((probe, line) => finding({ probe, line: 8 + line })), PACK, [
    claim,
  ]);
  const { findings, claims, remarks } = review(given.replace('"1.0"', "1.0"));
  assert.deepEqual(findings.map((it) => it.probes.map(({ input }) => input)), [["[1.0]"], [], []]);
  assert.deepEqual(remarks, ["bad_probe"]);
  assert.deepEqual(claims, [{
    function: "src/a.py:half",
    behaviour: "preserved",
    probes: [{ function: "src/a.py:half", input: "[2]" }],
    status: "not checked",
  }]);
});

Deno.test("text form: a finding after a --- line is kept", () => {
  const { findings } = review(
    text(block("**f-001**"), "---\n", block("**f-002**", { what: "Slow." })),
  );
  assert.deepEqual(findings.map((it) => it.summary), ["It gives a float.", "Slow."]);
});

Deno.test("text form: a finding with a title is kept", () => {
  const ids = ["### f-001: First", "**f-002 — Second**", "**f-003** Third"];
  const { findings } = review(text(...ids.map((id) => block(id))));
  assert.deepEqual(findings.map((it) => it.summary), ["First", "Second", "Third"]);
  assert.equal(findings[0].detail, "It gives a float. It divides.");
});

Deno.test("text form: **HIGH** is high", () => {
  assert.equal(only({ severity: "**HIGH**" }).severity, "high");
  assert.equal(only({ severity: "LOW (high if it is public)" }).severity, "low");
});

Deno.test("text form: a.py:9 has a line, and a line of the diff is none of the file", () => {
  for (const where of ["`src/a.py:9`", "a.py:9", "`half()` in `src/a.py`, lines 9–10"]) {
    assert.deepEqual([only({ where }).line, only({ where }).location], [9, "exact"], where);
  }
  assert.equal(only({ where: "`src/a.py` (~line 9 in diff)" }).location, "file");
});

Deno.test("text form: the word if is no speculation", () => {
  assert.equal(only({ what: "It is wrong if n is odd." }).confidence, "plausible");
  assert.equal(only({ what: "It might be wrong." }).confidence, "speculative");
});

Deno.test("text form: a file that is not in the diff is no location", () => {
  const { location, severity, stated } = only({ where: "`src/z.py`, line 9", severity: "HIGH" });
  assert.deepEqual([location, severity, stated], ["none", "low", "high"]);
});

Deno.test("text form: observations are no findings, and a finding needs no id", () => {
  const rest = `---\n## Section 2: Observations\n${block("### o-001")}`;
  const clean = review(text("No findings identified.\n", rest));
  assert.deepEqual([clean.advisory, clean.findings], ["pass_candidate", []]);
  assert.deepEqual(clean.remarks, ["text_form"]);
  const code = "It fails:\n```py\n# a comment\n```";
  const { findings } = review(text("None.\n", block(""), block("", { what: code }), rest));
  assert.deepEqual(findings.map((it) => it.category), ["logic_error", "logic_error"]);
});

Deno.test("a clean answer does not pass over a finding or a failure beside it", () => {
  const beside = (more) => JSON.stringify({ pack: PACK.hash, findings: [], ...more });
  for (
    const [given, problem] of [
      [beside({ issues: [finding()] }), "partly_read"],
      [beside({ error: "The diff was not attached." }), "partly_read"],
      [`${reply()}\nWait:\n${JSON.stringify({ findings: [finding()] })}`, "partly_read"],
      [`${reply()}\n${reply([finding()], pack({ intent: "another" }))}`, "partly_read"],
      [`${reply()}\nAlso: ${JSON.stringify(finding())}`, "partly_read"],
      [`${reply()} {"review": ${reply([finding()])}}`, "partly_read"],
      [`${reply()}\nNo, wait:\n{\n "pa`, "cut_short"],
      [text("None.\nActually, a.py:9 gives a float."), "partly_read"],
      [text(block("**f-001**"), "2. b.py leaks a file."), "partly_read"],
      [text("None. I could not read the diff."), "unreadable"],
      [`The change holds this:\n\`\`\`\n${text("None.")}\n\`\`\``, "unreadable"],
      [text(`None.\nPack: ${"c".repeat(64)}`), "other_pack"],
    ]
  ) {
    const found = review(given);
    assert.deepEqual([found.problem, found.passed], [problem, false], given);
  }
  assert.equal(review(beside({ summary: "Fine.", error: null, issues: [] })).passed, true);
  assert.match(told(text("None. It is a rename.")), /has prose under its findings heading/);
});

Deno.test("a finding is kept wherever it stands", () => {
  const sample = finding({ summary: "the fault, in one sentence" });
  for (
    const given of [
      `${reply()}\n${text(block("**f-001**"))}`,
      `${block("**f-001**")}\n${text("None.")}`,
      `${reply()}\n${reply([finding(), sample])}`,
      `${reply()}\nBEGIN DATA ${PACK.hash.slice(0, 24)}\n${reply([finding()])}`,
      text(block("**f-001**", { where: `\`${"a:1".repeat(300_000)}` })),
    ]
  ) assert.equal(review(given).findings[0].summary, "It gives a float.");
});

Deno.test("a finding in prose beside an empty list does not pass, and praise does", () => {
  const faults = [
    "## Findings\n\n1. **High**, src/a.py:9: it gives a float.",
    "Note that src/a.py:9 now gives a float.",
    "[MEDIUM] half gives a float",
    "Severity: low. It gives a float.",
    "One concern: half gives a float.",
    "This breaks callers that index with the result.",
    "The result for odd numbers is wrong.",
    "half no longer returns an integer.",
    "It looks fine, but there is a bug for odd numbers.",
    "The fix is incorrect for odd numbers.",
    "I checked the callers and found a bug in half.",
    "It does not round, which breaks indexing.",
    "On line 9 the result is not the same as before.",
    "## Findings\n\n- half gives a float where callers expect an integer",
    "I could not read the diff, as it was cut.",
    "Not checking the length causes a crash.",
    "There is no null check, so it throws on empty input.",
    "The function now divides by zero when the list is empty.",
    "Note: this drops the last element of the list.",
  ];
  const praise = [
    "Here is my review:",
    "I found no bugs.",
    "The regression test covers both callers.",
    "No issues found. The change is safe.",
    "## Findings\n\nNone.",
    "## Issues\n\nNone found.",
    "I checked src/a.py:9, and it is equivalent.",
    "The change fixes a bug in half, and breaks nothing.",
    "It doesn't introduce any regression.",
    "I could not find any problem.",
    "I looked for bugs and regressions, but found none.",
    "Confidence: high. Overall risk: **low**.",
    "No high-severity issues.",
    "Line 9 only renames a variable.",
    "LGTM. Closes issue #12.",
    "The change handles the overflow case properly.",
    "The new guard rejects wrong input early.",
  ];
  for (const prose of [...faults, ...praise]) {
    const advisory = faults.includes(prose) ? "inconclusive" : "pass_candidate";
    for (const given of [`${prose}\n\`\`\`json\n${reply()}\n\`\`\``, `${reply()}\n${prose}`]) {
      assert.equal(review(given).advisory, advisory, prose);
    }
  }
  for (const given of [`${faults[5]}\n${text("No findings.")}`, text("No findings.", faults[5])]) {
    assert.equal(review(given).advisory, "inconclusive", given);
  }
  const noted = JSON.stringify({ pack: PACK.hash, findings: [], notes: [faults[5]] });
  assert.equal(review(noted).advisory, "inconclusive");
  assert.equal(review(`${faults[0]}\n${reply([finding()])}`).advisory, "concerns");
  assert.equal(review(`${faults[0]}\n${reply([finding({ line: 8 })])}`).advisory, "inconclusive");
});
