import assert from "node:assert/strict";
import { ROUTES } from "../../server/routes.ts";
import {
  assertProblem,
  assertStillAnswers,
  form,
  json,
  SAMPLES,
  withServer,
} from "../support/listening.ts";
import { cli, example, shared, testWithShared } from "../support/mod.ts";

const DUAL = "b3b9f595aeb4c914511250ecad096b6325e3f41185d4f2ef1541698e60bc0257";
const PAIR = { a: example("a"), b: example("b") };
const TERMINAL = JSON.parse(PAIR.a).at(-1).chain_hash;

/** Space before a document takes it past the size for a worker, and changes no hash. */
const padded = (text) => " ".repeat(1 << 20) + text;

testWithShared(
  "the server gives the recorded SciFact receipt for JSON and for multipart",
  () =>
    withServer({}, async (server) => {
      const a = shared("scifact/crosscheck-stdlib-chain-20260905.json");
      const b = shared("scifact/crosscheck-fastapi-chain-20260905.json");
      for (const body of [json({ a, b }), JSON.stringify({ a, b }), form({ a, b })]) {
        const { status, text } = await server.post("/v1/crosscheck", body);
        assert.deepEqual([status, JSON.parse(text).dual_receipt], [200, DUAL]);
      }
    }),
);

Deno.test("every route answers as the command line does, and gate changes only the status", (t) =>
  withServer({}, async (server) => {
    // The command is given a folder, and not its files, so that route has a test of its own.
    const paths = new Set(SAMPLES.map(({ path }) => path)).add("/v1/verify/folder");
    assert.deepEqual([...paths].sort(), Object.keys(ROUTES).sort());
    const runs = await Promise.all(SAMPLES.map(({ args }) => cli(args)));
    for (const [at, { title, path, files, values, passes, bare }] of SAMPLES.entries()) {
      await t.step(title, async () => {
        const { code, stdout, stderr } = runs[at];
        assert.equal(code === 0, passes, stderr);
        // A request has no path for verify to name.
        const expected = stdout.replace(/^\{"path":"[^"]*",/, "{");
        const plain = bare ? Object.values(files)[0] : json(files, values);
        for (const body of [plain, form(files, values)]) {
          const { status, type, text } = await server.post(path, body);
          assert.deepEqual([status, type, text], [200, "application/json", expected]);
          const gated = await server.post(`${path}?gate=1`, body);
          assert.deepEqual([gated.status, gated.text], [passes ? 200 : 422, expected]);
        }
      });
    }
  }));

Deno.test("the server follows the query and Accept", (t) =>
  withServer({}, async (server) => {
    await t.step("Accept and ?format pick the same report, and ?format wins", async () => {
      const formats = {
        text: ["text/plain", /^CONSISTENT/],
        markdown: ["text/markdown", /^#.*CONSISTENT/],
        junit: ["application/xml", /<testsuite/],
        html: ["text/html", /^<!doctype html>.*CONSISTENT/is],
        json: ["application/json", /"verdict": "CONSISTENT"/],
      };
      for (const [format, [accept, shape]] of Object.entries(formats)) {
        const asked = await server.post("/v1/crosscheck", json(PAIR), { accept });
        assert.deepEqual([asked.status, asked.type], [200, accept]);
        assert.match(asked.text, shape);
        const named = await server.post(`/v1/crosscheck?format=${format}`, json(PAIR), {
          accept: "text/html",
        });
        assert.deepEqual([named.type, named.text], [accept, asked.text]);
      }
    });

    await t.step("Accept is weighed, and JSON is the fallback", async () => {
      for (
        const [accept, type] of [
          ["text/html;q=0.1, text/markdown", "text/markdown"],
          ["application/json, text/plain, */*", "application/json"],
          ["image/png", "application/json"],
        ]
      ) assert.equal((await server.post("/v1/verify", PAIR.a, { accept })).type, type, accept);
    });

    await t.step("expect pins the terminal", async () => {
      const pinned = await server.post(`/v1/verify?gate=1&expect=${TERMINAL}`, PAIR.a);
      assert.deepEqual([pinned.status, JSON.parse(pinned.text).pinned], [200, true]);
      const other = await server.post(`/v1/verify?gate=1&expect=${TERMINAL}`, PAIR.b);
      assert.deepEqual([other.status, JSON.parse(other.text).valid], [422, false]);
    });

    await t.step("a tolerance in the query counts, and gate holds for a report", async () => {
      const path = "/v1/crosscheck?tolerance=0&format=text&gate=";
      const gated = await server.post(`${path}1`, json(PAIR));
      const open = await server.post(`${path}0`, json(PAIR));
      assert.deepEqual([gated.status, open.status, gated.text], [422, 200, open.text]);
      assert.match(gated.text, /^DIVERGENT/);
    });

    await t.step("a body is read whatever its content type", async () => {
      for (const headers of [{}, { "content-type": "application/x-www-form-urlencoded" }]) {
        const body = new TextEncoder().encode(json(PAIR));
        assert.equal((await server.post("/v1/crosscheck?gate=1", body, headers)).status, 200);
      }
    });

    await t.step("a record that adapt refuses is INVALID", async () => {
      const { status, text } = await server.post("/v1/adapt?gate=1", json({ record: "[]" }));
      assert.deepEqual([status, JSON.parse(text).verdict], [422, "INVALID"]);
    });
  }));

for (const allow of ["-N", "-NR"]) {
  Deno.test(`with ${allow}, bodies over 1 MiB get the answers of small ones`, () =>
    withServer({ allow }, async (server) => {
      const large = { ...PAIR, a: padded(PAIR.a) }, tampered = PAIR.a.replace("0.8549", "0.9");
      await Promise.all([
        ["/v1/verify?gate=1", PAIR.a, large.a, 200],
        ["/v1/verify?gate=1", tampered, padded(tampered), 422],
        ["/v1/crosscheck", json(PAIR), json(large), 200],
        ["/v1/crosscheck?format=html", form(PAIR), form(large), 200],
      ].map(async ([path, small, body, status]) => {
        const expected = await server.post(path, small), got = await server.post(path, body);
        assert.deepEqual([got.status, got.type, got.text], [status, expected.type, expected.text]);
      }));
      assertProblem(await server.post("/v1/crosscheck", json({ a: large.a })), 400, /b is missing/);
      await assertStillAnswers(server);
      assert.equal((await server.stop()).log.includes("share one thread"), allow === "-N");
    }));
}

Deno.test("the server audits many files, and tells an extended chain from another", () =>
  withServer({}, async (server) => {
    const files = { "may/a.json": PAIR.a, "june/b.json": PAIR.b.replace("0.", "1."), "x.txt": "" };
    const { status, text } = await server.post("/v1/verify/folder?gate=1", JSON.stringify(files));
    const { documents, passedOver } = JSON.parse(text);
    assert.deepEqual(
      [status, documents.map(({ path, valid }) => [path, valid]), passedOver],
      [422, [["june/b.json", false], ["may/a.json", true]], ["x.txt"]],
    );
    const history = example("history.jsonl"), tenth = JSON.parse(history.split("\n")[9]).chain_hash;
    const added = async (hash) =>
      JSON.parse((await server.post(`/v1/verify?extends=${hash}`, history)).text).extends?.added;
    assert.deepEqual([await added(tenth), await added(TERMINAL)], [30, undefined]);
  }));
