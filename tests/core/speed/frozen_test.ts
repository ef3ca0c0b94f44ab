/** Stored recordings, which are never regenerated. CPython computed every hash and figure here. */
import assert from "node:assert/strict";
import { crosscheck, verify } from "../../../mod.ts";
import { form, withServer } from "../../support/listening.ts";

const frozen = (name) =>
  Deno.readFileSync(new URL(`../../frozen/speed-${name}.synthetic.json`, import.meta.url));

const HASHES = {
  a: "be6f8b585ec2312f2448d6bc989a372475ddf3c18ac4306c11726a8c37ec1745",
  b: "7ba291f058586513c29ad694054d0860b687a2d66cd263bf1cf503f5dbe3fd3b",
  report: "4f5ce753d4418ef77ec8e7cc0eb81385cb7d60730dc6d558b1ca192442fab30f",
};

Deno.test("verify() opens the frozen recordings and their report", () => {
  for (const [name, hash] of Object.entries(HASHES)) assert.equal(verify(frozen(name)).hash, hash);
});

Deno.test("the frozen recordings still give the frozen report", () => {
  const { hash, text } = crosscheck(frozen("a"), frozen("b"), { gate: "regression" });
  const { rows } = JSON.parse(text).pairs[0];
  assert.deepEqual(rows.map(({ verdict }) => verdict), ["CONSISTENT", "DIVERGENT"]);
  assert.deepEqual(rows.map(({ delta, interval: [low, high] }) => [low, delta, high]), [[
    -0.01900078917015724,
    -0.00014691739741407028,
    0.0037973889028369845,
  ], [0.20936195587358375, 0.2254285380156139, 0.24207972757403684]]);
  assert.equal(hash, HASHES.report);
});

Deno.test("the server gives the same report from them", () =>
  withServer({}, async (server) => {
    const [a, b] = ["a", "b"].map((name) => new TextDecoder().decode(frozen(name)));
    const policy = '{"gate": "regression"}';
    const { text } = await server.post("/v1/crosscheck", form({ a, b, policy }));
    assert.equal(JSON.parse(text).hash, HASHES.report);
  }));
