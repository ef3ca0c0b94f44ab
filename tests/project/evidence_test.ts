import assert from "node:assert/strict";
import { join } from "node:path";
import { crosscheck, verify } from "../../mod.ts";
import {
  python,
  ROOT,
  sharedPath,
  testWithPython,
  testWithShared,
  withTempDir,
} from "../support/mod.ts";

const EVIDENCE = join(ROOT, "evidence");
const VERDICTS = { natural: "DIVERGENT", matched: "CONSISTENT" };

function recorded(variant, folder = EVIDENCE): string[] {
  return ["python", "sqlite", "bundle"]
    .map((name) => Deno.readTextFileSync(join(folder, variant, `${name}.json`)));
}

/** Checks every hash, and each mean against its queries. Prints the terminals and the bundle's hash. */
const RECOMPUTE = `
import hashlib, json, sys
def H(value, drop=(), prefix="", separators=(",", ":"), **form):
    rest = {key: member for key, member in value.items() if key not in drop}
    text = json.dumps(rest, sort_keys=True, separators=separators, **form)
    return hashlib.sha256((prefix + text).encode()).hexdigest()
[a], [b], bundle = map(json.loads, json.load(sys.stdin))
ends = [H(side, ["prev_hash", "chain_hash"], "0" * 64) for side in (a, b)]
[native], run, receipt = a["native_chain"], b["native_run"], bundle["receipt"]
assert native["self_hash"] == H(native, ["self_hash"], ensure_ascii=False)
assert run["result_hash"] == H(run["metrics"], separators=None)
assert receipt["dual_receipt"] == H(receipt, ["dual_receipt"])
assert [receipt["a_terminal"], receipt["b_terminal"]] == ends
assert bundle["sides"] == [[a], [b]]
for side, rows in (a, native["run"]["result"]["per_query"]), (b, run["per_query"]):
    assert len(rows) == 225
    for name, mean in side["results"][0]["metrics"].items():
        assert abs(sum(row[name] for row in rows.values()) / 225 - mean) < 1e-6
print(*ends, H(bundle, ["hash"]))
`;

for (const [variant, verdict] of Object.entries(VERDICTS)) {
  testWithPython(`evidence/${variant} verifies to the hashes that CPython computes`, async () => {
    const files = recorded(variant);
    const hashes = (await python(RECOMPUTE, JSON.stringify(files))).trim().split(" ");
    assert.equal(hashes.length, files.length);
    files.forEach((text, at) => {
      const result = verify(text, { expect: hashes[at] });
      assert.ok(result.valid, result.reason);
      assert.equal(verify(text.replace(/("ndcg@10": 0\.)3/, "$14")).valid, false);
    });
  });

  Deno.test(`evidence/${variant} is ${verdict}, from a clean commit, as its README says`, () => {
    const [a, b, bundle] = recorded(variant), receipt = JSON.parse(crosscheck(a, b).text);
    assert.equal(receipt.verdict, verdict);
    assert.deepEqual(JSON.parse(bundle).receipt, receipt);
    const rows = Deno.readTextFileSync(join(EVIDENCE, "README.md")).split("\n")
      .filter((line) => line.startsWith(`| \`${variant}/\``)).join();
    assert.ok(rows.includes(verdict));
    for (const [{ context, results }] of [a, b].map((text) => JSON.parse(text))) {
      assert.deepEqual([context.source.repository, context.source.dirty], ["crosscheck", false]);
      for (const mean of Object.values(results[0].metrics)) {
        assert.ok(rows.includes(mean.toFixed(4)));
      }
    }
  });
}

testWithShared(
  "record.sh measures on Cranfield what evidence/ holds",
  () =>
    withTempDir(async (dir) => {
      const { code, stderr } = await new Deno.Command("bash", {
        args: [join(EVIDENCE, "record.sh"), sharedPath("cranfield"), "cranfield", dir],
        env: { DENO: Deno.execPath() },
      }).output();
      assert.equal(code, 0, new TextDecoder().decode(stderr));
      const perQuery = (side) => (side.native_run ?? side.native_chain[0].run.result).per_query;
      for (const variant of Object.keys(VERDICTS)) {
        const [before, after] = [EVIDENCE, dir].map((folder) =>
          JSON.parse(recorded(variant, folder)[2])
        );
        assert.equal(after.receipt.verdict, before.receipt.verdict);
        for (const at of [0, 1]) {
          const [old] = before.sides[at], [fresh] = after.sides[at];
          assert.deepEqual(fresh.context.input_hashes, old.context.input_hashes);
          assert.deepEqual(perQuery(fresh), perQuery(old));
          // A logarithm's last bit may differ between systems.
          for (const [name, mean] of Object.entries(old.results[0].metrics)) {
            assert.ok(Math.abs(fresh.results[0].metrics[name] - mean) < 1e-12, name);
          }
        }
      }
    }),
);
