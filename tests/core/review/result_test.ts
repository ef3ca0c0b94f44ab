import assert from "node:assert/strict";
import { reviewed } from "../../../api/review.ts";
import { digest, fileText } from "../../../core/json/writer.ts";
import { reviewOf } from "../../../core/review/result.ts";
import { explain, ingestReview, keygen, render, sign, verify } from "../../../mod.ts";
import { changed, DIFF, finding, PACK, pack, reply, review } from "../../support/review.ts";
import { frozen } from "../../support/signature.ts";

const FORMATS = ["text", "markdown", "junit", "html", "json"];
const EVIDENCE = [{ path: "speed.json", hash: "c".repeat(64), passed: false, summary: "slower" }];

function rehashed({ hash: _, ...body }) {
  return fileText({ ...body, hash: digest(body) });
}

Deno.test("the first rule that applies gives the advisory", () => {
  const over = { files: [changed("src/a.py"), changed("b.py")], budget: DIFF.length };
  const explains = finding({ detail: "This is why speed.json fails." });
  for (
    const [more, findings, options, advisory, passed] of [
      [over, [], {}, "inconclusive", false],
      [{ ...over, evidence: EVIDENCE }, [finding()], {}, "concerns", false],
      [{ evidence: EVIDENCE }, [], {}, "needs_human_triage", false],
      [{ evidence: EVIDENCE }, [finding()], {}, "needs_human_triage", false],
      [{ evidence: EVIDENCE }, [explains], {}, "concerns", true],
      [{}, [finding()], {}, "concerns", true],
      [{}, [finding({ severity: "note" })], { gate: "findings" }, "concerns", false],
      [
        { evidence: [{ ...EVIDENCE[0], passed: true }] },
        [],
        { gate: "findings" },
        "pass_candidate",
        true,
      ],
    ]
  ) {
    const of = pack(more), found = review(reply(findings, of), of, options);
    assert.deepEqual([found.advisory, found.passed, found.isolated], [advisory, passed, false]);
  }
});

Deno.test("an opinion is never called CONSISTENT", () => {
  const result = ingestReview(reply(), fileText(PACK));
  for (const found of [result, explain(result), explain(result.text), verify(result.text)]) {
    assert.deepEqual([found.verdict, found.advisory], ["INCOMPARABLE", "pass_candidate"]);
  }
  for (const format of FORMATS) {
    const shown = render(result.text, format).replace(/<style>.*<\/style>/s, "");
    assert.doesNotMatch(shown, /CONSISTENT/, format);
    assert.match(shown, /pass_candidate/, format);
  }
  assert.match(render(result, "junit"), /failures="0" errors="0"/);
  assert.match(render(ingestReview("", fileText(PACK)), "junit"), /errors="1"/);
});

Deno.test("the reviewer's text stays text in every report", () => {
  const text = "<b>x</b> @all \u001b[2J\n::error::y | z";
  const stored = JSON.parse(frozen("review.synthetic.json"));
  const fields = { summary: text, detail: text, file: text, category: text };
  const results = [text, reply([finding(fields)], PACK, [{ function: text, probes: [1] }])]
    .map((given) => ingestReview(given, fileText(PACK), { model: text }));
  const again = JSON.parse(stored.reply);
  Object.assign(again.findings[0], fields);
  results.push(reviewed(reviewOf({ ...stored, reply: JSON.stringify(again) })));
  assert.equal(results[2].verdict, "DIVERGENT");
  for (const result of results) {
    for (const format of FORMATS) {
      const shown = render(result, format);
      assert.ok(!shown.includes("\u001b") && !/^\s*::/m.test(shown), format);
      if (format === "text" || format === "json") continue;
      const bare = format === "markdown" ? shown.replace(/`[^`\n]+`/g, "") : shown;
      assert.doesNotMatch(bare, format === "markdown" ? /<b>|@all/ : /<b>x/, format);
    }
  }
});

/** Never regenerated: later versions must open them. The hashes are from CPython's `hashlib`. */
const FROZEN = [
  [
    "review-pack",
    "review-pack",
    "903ffb5072ccbede0fa8cf33502aea13cd8d1ee4d9663092195f7bd04e23bf4c",
  ],
  ["review", "review", "3b4db13c7b5400ae027089a6dce139cbc5acb4c864e4d320c0a835ddee1203fd"],
  ["review-bundle", "bundle", "39a78402d87693b6d0a64a7b8c3ff6efe275b75b196bcb0e6f16193598aa1eaf"],
];

for (const [name, kind, hash] of FROZEN) {
  Deno.test(`the frozen ${name} verifies, and can be signed`, () => {
    const stored = frozen(`${name}.synthetic.json`), { privateKey, publicKey: key } = keygen();
    const found = verify(stored, { signature: sign(stored, privateKey).text, key });
    assert.deepEqual([found.kind, found.hash, found.pinned], [kind, hash, true]);
  });
}

Deno.test("a result that does not follow from its reply, probes and pack is refused, whatever its hash", () => {
  const load = () => JSON.parse(frozen("review-bundle.synthetic.json"));
  assert.equal(verify(rehashed(load().receipt)).advisory, "concerns");
  for (
    const edit of [
      (it) => it.passed = true,
      (it) => it.advisory = "pass_candidate",
      (it) => it.isolated = true,
      (it) => it.findings.pop(),
      (it) => it.findings[1].status = "reproduced",
      (it) => it.runs[0].sides[1] = it.runs[0].sides[0],
      (it) => it.runs[0].sides.pop(),
      (it) => it.replay.verdict = "CONSISTENT",
      (it) => it.coverage.base = "c".repeat(40),
      (it) => it.coverage.head = "c".repeat(40),
      (it) => it.reply = "Fine.",
      (it) => it.extra = 1,
    ]
  ) {
    const { receipt } = load();
    edit(receipt);
    assert.equal(verify(rehashed(receipt)).valid, false, `${edit}`);
  }
  const bundle = load();
  assert.match(verify(rehashed({ ...bundle, sides: [PACK] })).reason, /but the pack gives/);
  bundle.receipt.coverage.omitted.push({ path: "x", reason: "binary" });
  const receipt = JSON.parse(rehashed(bundle.receipt));
  assert.match(verify(rehashed({ ...bundle, receipt })).reason, /coverage.omitted/);
});
