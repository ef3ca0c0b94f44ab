import assert from "node:assert/strict";
import { canonical, crosscheck, stdlibRetrieval, verify, verifyChain } from "../../mod.ts";
import { accepted, edit, refused, sha } from "../support/chains.ts";
import { cli, shared, sharedPath, testWithShared } from "../support/mod.ts";

const STDLIB = "scifact/crosscheck-stdlib-chain-20260905.json";
const FASTAPI = "scifact/crosscheck-fastapi-chain-20260905.json";
const BUNDLE = "scifact/crosscheck-native-scifact-20260905.json";
const DUAL = "b3b9f595aeb4c914511250ecad096b6325e3f41185d4f2ef1541698e60bc0257";
const BUNDLE_HASH = "f37d7501fa6d99fa341f60c508edf92e1f586f511aa64fedb0b6c2ca809511ff";
const TERMINAL = "d360bc08901f654cd38167626ea51fe442e7e2169ae0af7ac7a4cd705714cc11";

testWithShared("the SciFact chains give the recorded dual receipt", async () => {
  const ran = await cli(["crosscheck", sharedPath(STDLIB), sharedPath(FASTAPI), "--format=json"]);
  const { verdict, dual_receipt: hash, lanes: [lane] } = JSON.parse(ran.stdout);
  assert.deepEqual(
    [ran.code, verdict, hash, lane.worst_metric, lane.max_rel_delta],
    [3, "DIVERGENT", DUAL, "ndcg@10", 0.039720364617546355],
  );
  assert.equal(crosscheck(shared(STDLIB), shared(FASTAPI)).text, ran.stdout);
});

testWithShared("the SciFact native chain adapts to the recorded terminal", () => {
  const native = /"native_chain":(\[.*\]),"native_schema"/.exec(canonical(shared(STDLIB)).text)[1];
  assert.equal(accepted(stdlibRetrieval(native)).terminal, TERMINAL);
  assert.equal(crosscheck(native, shared(FASTAPI)).hash, DUAL);
});

testWithShared("verify() recomputes the SciFact bundle", () => {
  const { kind, hash, verdict, notes } = accepted(verify(shared(BUNDLE)));
  assert.deepEqual([kind, hash, verdict], ["bundle", BUNDLE_HASH, "DIVERGENT"]);
  assert.ok(notes.join().includes(DUAL));
});

testWithShared("verify() refuses an edited SciFact bundle, even with a fresh hash", () => {
  refused(
    verify(edit(shared(BUNDLE), "DIVERGENT", "CONSISTENT")),
    /^it was changed after it was written: receipt is/,
  );
  const body = edit(canonical(shared(BUNDLE)).text, `"receipt":"${BUNDLE_HASH}",`, "");
  const rehashed = (text) => `{"receipt":"${sha(text)}",${text.slice(1)}`;
  accepted(verify(rehashed(body)));
  refused(verify(rehashed(edit(body, "0.039720364617546355", "0.001"))), /^dual_report\.lanes/);
  refused(verify(rehashed(edit(body, /"ndcg@10":0\.638/g, '"ndcg@10":0.66'))), /^stdlib_chain/);
});

/** The terminals that the data's README states. */
const FOLDERS = {
  "retrieval-bench": "f16a774b64616cd54994067fcae23a3a734fd092c102cdab1889520361636da9",
  "frontier-bench": "de352dd39bc106b2d64f8f4cad536e4a26317da6c38d64e282dcb107ab179c37",
  "quant-curve": "cc56e0f6efe1479dd3daccc23d4dabcc0d78de079dac39509f5e4e0777143c0a",
};
const GOLDEN = {
  "retrieval-bench": "c17589ad41239ad554843c7f451941757bf9200780847e8aa60deb3d52e98662",
  "frontier-bench": "29cb569383d29f9210d2befee0731feff2fac64336877c24753bfc1ea3444a99",
  "quant-curve": "e11a8aa032d4c19cf76e9616e9179bcd36ff945d4766b3fc6dc8a333f1da7fe0",
};

testWithShared("each harness's receipts folder verifies", async () => {
  const paths = Object.keys(FOLDERS).map((name) => sharedPath(`harnesses/${name}/receipts`));
  const { code, stdout } = await cli(["verify", ...paths, "--format", "json"]);
  const terminals = stdout.trimEnd().split("\n").map((line) => JSON.parse(line).terminal);
  assert.deepEqual([code, terminals], [0, Object.values(FOLDERS)]);
});

testWithShared("each harness's golden chain verifies", () => {
  for (const [name, expect] of Object.entries(GOLDEN)) {
    const result = verifyChain(shared(`harnesses/${name}/golden-chain.excerpt.json`), { expect });
    assert.deepEqual([accepted(result).kind, result.length], ["plane", 3]);
  }
});
