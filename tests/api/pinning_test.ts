import assert from "node:assert/strict";
import { adapt, canonical, verify } from "../../mod.ts";
import { createHandler } from "../../server/mod.ts";
import { accepted, edit, refused } from "../support/chains.ts";
import { example } from "../support/mod.ts";

const RUN = example("http-run");

Deno.test("verify() calls a native record pinned only by the digest of all of it", () => {
  const own = JSON.parse(RUN).result_hash, whole = canonical(RUN).hash;
  const edited = edit(RUN, "sparse_bm25", "dense"),
    weak = accepted(verify(edited, { expect: own }));
  assert.equal(weak.pinned, false);
  assert.match(weak.notes.join(), /does not cover all of it/);
  assert.equal(accepted(verify(RUN, { expect: whole })).pinned, true);
  refused(verify(edited, { expect: whole }), "not the expected");
});

Deno.test("adapt() refuses a MAC key that it has no use for", () => {
  refused(adapt(example("native-chain"), { macKey: "0".repeat(64) }), "only plane receipts");
});

Deno.test("the server counts in a header the warnings that a receipt does not show", async () => {
  for (const [b, warnings] of [["a", "1"], ["b", "0"]]) {
    const body = `{"a": ${example("a")}, "b": ${example(b)}}`;
    const response = await createHandler()(
      new Request("http://localhost/v1/crosscheck", { method: "POST", body }),
    );
    assert.equal(response.headers.get("crosscheck-warnings"), warnings);
  }
});
