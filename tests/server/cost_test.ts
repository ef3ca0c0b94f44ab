import assert from "node:assert/strict";
import { bundle, crosscheck } from "../../mod.ts";
import { Costly } from "../../server/cost.ts";
import { evaluate } from "../../server/job.ts";
import { createHandler } from "../../server/mod.ts";
import { Workers } from "../../server/workers.ts";
import { assertProblem, assertStillAnswers, form, json, withServer } from "../support/listening.ts";
import { utf8 } from "../support/mod.ts";
import { recording } from "../support/speed.ts";

function csv(lanes, prefix = "l") {
  const lines = Array.from({ length: lanes }, (_, lane) => `${prefix}${lane},time,1\n`);
  return `lane,metric,value\n${lines.join("")}`;
}

const eight = (text) => Object.fromEntries([..."abcdefgh"].map((side) => [side, text]));
const heap = (mib) => ({ DENO_V8_FLAGS: `--max-old-space-size=${mib}` });

function job(files) {
  const settings = { format: "json", gate: false, query: [], contentType: "", maxRows: 250_000 };
  return { ...settings, path: "/v1/crosscheck", chunks: [utf8(json(files))] };
}

for (const allow of ["-N", "-NR"]) {
  Deno.test(`with ${allow}, what would fill the heap is refused, and the server goes on`, () =>
    withServer({ allow, env: heap(256) }, async (server) => {
      const rows = await server.post("/v1/crosscheck", form(eight(csv(60_000))));
      assertProblem(rows, 413, /420,000 rows, and the limit is 250,000 rows/);
      const lanes = await server.post("/v1/crosscheck", form({ a: csv(700_000), b: csv(1) }));
      assertProblem(lanes, 413, /Reading the field a needs more .* memory/);
      await assertStillAnswers(server);
    }));
}

Deno.test("--max-rows holds for comparing, bundling and verifying a bundle or a report", () =>
  withServer({ args: ["--max-rows", "28"] }, async (server) => {
    for (const [lanes, status] of [[1, 200], [2, 413]]) {
      const sides = eight(csv(lanes)), stored = bundle(Object.values(sides)).text;
      const bodies = { crosscheck: form(sides), bundle: form(sides), verify: stored };
      for (const [route, body] of Object.entries(bodies)) {
        assert.equal((await server.post(`/v1/${route}?gate=1`, body)).status, status, route);
      }
      const report = await server.post("/v1/verify?gate=1", crosscheck(Object.values(sides)).text);
      if (status === 200) assert.equal(report.status, 200, report.text);
      else assertProblem(report, 413, /56 rows, and the limit is 28 rows/);
    }
    assert.throws(() => createHandler({ maxRows: 1_000_001 }), /at most 1000000/);
  }));

Deno.test("a worker that fills its heap fails its own request alone", () =>
  withServer({ allow: "-NR", env: heap(48) }, async (server) => {
    const got = await server.post("/v1/crosscheck", form(eight(csv(8000))));
    assertProblem(got, 413, /The request needs more .* memory/);
    await assertStillAnswers(server);
  }));

Deno.test("a small request is costly by its rows and its patterns", async () => {
  const ignore = Array.from({ length: 1000 }, (_, index) => ({ lane: `x${index}*` }));
  const begin = (files) => evaluate(job(files), undefined, true), few = eight(csv(20));
  assert.equal((await begin(few)).status, 200);
  await assert.rejects(begin({ ...few, policy: JSON.stringify({ ignore }) }), Costly);
  await assert.rejects(begin(eight(csv(300))), Costly);
});

Deno.test("work stops at its deadline, and frees its place", async () => {
  const workers = new Workers(), sides = eight(csv(300));
  // More jobs than places, so that some run and some wait.
  const runs = Array.from(
    { length: navigator.hardwareConcurrency + 2 },
    () => assert.rejects(workers.run(job(sides), Infinity, 1), /deadline/),
  );
  await Promise.all(runs);
  assert.equal((await workers.run(job(sides), 0, 600_000)).status, 200);
  const sliced = await evaluate(job(eight(csv(8000))), 0);
  assert.match(sliced.body, /deadline/);
});

Deno.test("the handler stops at its deadline", async () => {
  const init = { method: "POST", body: json(eight(csv(300))) };
  const handler = createHandler({ deadlineSeconds: 0.001 });
  const response = await handler(new Request("http://localhost/v1/crosscheck", init));
  assert.equal(response.status, 503);
  assert.match(await response.text(), /deadline/);
});

/** An answer of about 30 MB, far more than a socket holds, whose body is not yet read. */
function longAnswer({ url }) {
  const body = form(eight(csv(100, "l".repeat(10_000))));
  const headers = { "accept-encoding": "identity" };
  return fetch(`${url}/v1/crosscheck`, { method: "POST", body, headers });
}

Deno.test("SIGTERM waits for a long answer to be read", () =>
  withServer({}, async (server) => {
    const response = await longAnswer(server), stopped = server.stop();
    await new Promise((slow) => setTimeout(slow, 3000));
    assert.equal((await response.json()).pairs.length, 28);
    assert.equal((await stopped).code, 0);
  }));

Deno.test("SIGTERM gives up on a client that never reads", () =>
  withServer({ args: ["--stall", "1"] }, async (server) => {
    const response = await longAnswer(server);
    assert.equal((await server.stop()).code, 0);
    await assert.rejects(response.text());
  }));

/** A recording of `run`, without white space. */
function rounds(side, metrics, count) {
  const lanes = Array.from({ length: metrics }, (_, at) => [`l${at}`, Array(count).fill(1)]);
  return JSON.stringify(JSON.parse(recording(side, Object.fromEntries(lanes))));
}

Deno.test("a recording is counted as held whole, even if it is only verified", async () => {
  const verifying = { ...job({}), path: "/v1/verify", chunks: [utf8(rounds("A", 1, 2000))] };
  await assert.rejects(evaluate(verifying, undefined, true), Costly);
  await withServer({ allow: "-N", env: heap(48) }, async (server) => {
    assertProblem(await server.post("/v1/verify", rounds("A", 1500, 1000)), 413, /memory/);
    assert.equal((await server.post("/v1/verify?gate=1", rounds("A", 10, 2000))).status, 200);
  });
});

Deno.test("rounds count towards the rows of a comparison", async () => {
  const sides = (count) => job({ a: rounds("A", 300, count), b: rounds("B", 300, count) });
  assert.equal((await evaluate(sides(10), undefined, true)).status, 200);
  await assert.rejects(evaluate(sides(150), undefined, true), Costly);
  const refused = await evaluate({ ...sides(150), maxRows: 1000 });
  assert.equal(refused.status, 413);
  assert.match(refused.body, /values of its rounds.*the limit is 1,000 rows/);
});
