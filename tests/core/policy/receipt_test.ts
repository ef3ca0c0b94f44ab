import assert from "node:assert/strict";
import { adapt, bundle, crosscheck, explain, keygen, sign, verify } from "../../../mod.ts";
import { accepted, edit, PYTHON, refused, sha } from "../../support/chains.ts";
import { python, testWithPython } from "../../support/mod.ts";
import { around, receiptOf, times } from "../../support/tables.ts";

const FILES = [100, 101, 150].map((mean) =>
  times({ noisy: around(100, 30), once: 0.00001, "é検": around(mean, 1) })
);
const SIDES = FILES.with(1, accepted(adapt(FILES[1])).text);
const OPTIONS = { policy: { tolerances: [{ lane: "once", absolute: 1 }] }, waive: ["cpu"] };
const report = () => crosscheck(SIDES, OPTIONS);
const bundled = () => accepted(bundle(SIDES, OPTIONS));

/** `text` after each Python statement on `d`, with its hashes made good again. */
async function forgeries(text, statements) {
  const program = `${PYTHON}
text, statements = json.load(sys.stdin)
for statement in statements:
    d = json.loads(text)
    r = d.get("receipt", d)
    rows = r["pairs"][1]["rows"]
    exec(statement)
    assert statement == "pass" or d != json.loads(text), statement
    for each in (r, d): each["hash"] = sha(A(rest(each, "hash")))
    print(A(d))`;
  return (await python(program, JSON.stringify([text, statements]))).trimEnd().split("\n");
}

testWithPython("CPython recomputes the hashes of a report and of its bundle", async () => {
  for (const { text, hash } of [report(), bundled()]) {
    const [same] = await forgeries(text, ["pass"]);
    assert.equal(JSON.parse(same).hash, hash);
    assert.equal(accepted(verify(same)).hash, hash);
  }
});

Deno.test("a report commits to each input, and says which are unsealed", () => {
  assert.deepEqual(receiptOf(SIDES).inputs.map(({ sealed, hash }) => [sealed, hash]), [
    [false, sha(FILES[0])],
    [true, JSON.parse(SIDES[1])[0].chain_hash],
    [false, sha(FILES[2])],
  ]);
  assert.match(explain(report()).notes.join("\n"), /Nothing protects A and C from edits/);
});

Deno.test("verify() says that it did not see a lone report's inputs, and refuses an edit", () => {
  const { text, hash } = report(), found = accepted(verify(text, { expect: hash }));
  assert.deepEqual([found.kind, found.verdict, found.pinned], ["report", "DIVERGENT", true]);
  assert.match(found.notes.join("\n"), /inputs were not seen/);
  refused(verify(edit(text, '"cpu"', '"gpu"')), "hash");
});

const INCONSISTENT = {
  'r["verdict"] = "CONSISTENT"': "verdict",
  'r["passed"] = True': "passed",
  'r["odd_one_out"] = "A"': "odd_one_out",
  'r["pairs"][1]["verdict"] = "CONSISTENT"': "pairs[1].verdict",
  'r["pairs"].pop()': "pairs",
  'r["pairs"][1]["sides"] = ["A", "B"]': "sides",
  'rows[0]["verdict"] = "CONSISTENT"': "rows[0].verdict",
  'rows[2]["b"]["value"] = 100.0': "rows[2]",
  'rows[2]["tolerance"] = 0.9': "rows[2]",
  'rows[2]["interval"] = [0.0, 0.01]': "rows[2].interval",
  'r["policy"]["extra"] = 1': "policy",
};

testWithPython("verify() refuses a rehashed report that contradicts itself", async (t) => {
  const forged = await forgeries(report().text, Object.keys(INCONSISTENT));
  for (const [index, [statement, place]] of Object.entries(INCONSISTENT).entries()) {
    await t.step(statement, () => void refused(verify(forged[index]), place));
  }
});

testWithPython(
  "verify() refuses a rehashed bundle whose sides do not give its report",
  async () => {
    const edits = [
      ...Object.keys(INCONSISTENT),
      'd["sides"][2] = d["sides"][2].replace("151", "152")',
      'd["sides"][0] += "\\n"',
      'd["sides"][1][0]["native_text"] += "\\n"',
      'd["sides"].reverse()',
      'd["sides"].pop()',
      'r["inputs"][0]["sealed"] = True',
      'r["policy"]["defaults"]["timing"] = 0.5',
      'r["unmatched"].append("waive os")',
      "rows.pop(0)",
    ];
    const forged = await forgeries(bundled().text, edits);
    assert.equal(forged.length, edits.length);
    for (const text of forged) {
      refused(verify(text), /comparing the sides gives|sides\[1\].*tampered|unknown key/);
    }
  },
);

Deno.test("a bundle holds the report and each file's text", () => {
  const { text } = bundled(), { receipt, sides } = JSON.parse(text);
  assert.deepEqual([receipt, sides], [
    JSON.parse(report().text),
    FILES.with(1, JSON.parse(SIDES[1])),
  ]);
  assert.match(accepted(verify(text)).notes.join("\n"), /Nothing protects A and C/);
});

Deno.test("a signature holds for its own report or bundle, and for no other", async () => {
  const { privateKey, publicKey: key } = await keygen();
  for (const make of [crosscheck, bundle]) {
    const { text } = make(SIDES, OPTIONS), signature = accepted(await sign(text, privateKey)).text;
    assert.equal(accepted(verify(text, { signature, key })).pinned, true);
    refused(verify(make(SIDES).text, { signature, key }), "the signature is for another");
  }
});
