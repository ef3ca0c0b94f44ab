import assert from "node:assert/strict";
import {
  assertProblem,
  assertStillAnswers,
  SAMPLES,
  unlessHung,
  Upload,
  withServer,
} from "../support/listening.ts";
import { example, put, withTempDir } from "../support/mod.ts";

const A = example("a");
const bearer = (token) => ({ authorization: `Bearer ${token}` });

Deno.test("a token from the environment guards every /v1/ route, and no other", () =>
  withServer({ allow: "-NE", env: { CROSSCHECK_TOKEN: "synthetic-1" } }, async (server) => {
    const wrong = [{}, bearer("synthetic-2"), bearer("synthetic"), {
      authorization: "synthetic-1",
    }];
    for (const path of new Set(SAMPLES.map(({ path }) => path))) {
      for (const headers of wrong) {
        const got = await server.post(path, A, headers);
        assertProblem(got, 401, /Bearer/);
        assert.equal(got.headers.get("www-authenticate"), "Bearer");
      }
      await assertStillAnswers(server, bearer("synthetic-1"));
    }
    assertProblem(await server.post("/v1/crosscheck", "{}", bearer("synthetic-1")), 400, /missing/);
    for (const path of ["/", "/healthz", "/openapi.json", "/schemas/problem"]) {
      assert.equal((await server.get(path)).status, 200, path);
    }
    assert.doesNotMatch((await server.stop()).log, /synthetic|No token/);
  }));

Deno.test("a token file wins over the environment", () =>
  withTempDir((dir) => {
    const args = ["--token-file", put(dir, "token", "from-file\n")];
    return withServer(
      { allow: "-NRE", args, env: { CROSSCHECK_TOKEN: "other" } },
      async (server) => {
        assertProblem(await server.post("/v1/verify", A, bearer("other")), 401, /token/);
        await assertStillAnswers(server, bearer("from-file"));
      },
    );
  }));

Deno.test("the server does not start with a token file that is empty or unreadable", () =>
  withTempDir(async (dir) => {
    const args = ["--token-file", put(dir, "token", "\n")];
    const start = (allow) => withServer({ allow, args }, () => {});
    await Promise.all([
      assert.rejects(start("-NR"), /exited with 2: .*not empty/s),
      assert.rejects(start("-N"), /exited with 2: .*-R/s),
    ]);
  }));

Deno.test("--token-env names the variable, and the server does not start without it", async () => {
  const args = ["--token-env", "SYNTHETIC_TOKEN"], env = { SYNTHETIC_TOKEN: "named" };
  await Promise.all([
    withServer({ allow: "-NE", args, env }, async (server) => {
      assertProblem(await server.post("/v1/verify", A), 401, /token/);
      await assertStillAnswers(server, bearer("named"));
    }),
    assert.rejects(withServer({ args, env }, () => {}), /exited with 2: .*-E/s),
    assert.rejects(withServer({ allow: "-NE", args }, () => {}), /exited with 2: .*not set/s),
  ]);
});

Deno.test("SIGTERM finishes a request in flight, and takes no new one", () =>
  withServer({}, async (server) => {
    const upload = await Upload.open(server, `Content-Length: ${A.length}\r\nExpect: 100-continue`);
    await upload.continued();
    await upload.send(A.slice(0, 100));
    const stopped = server.stop();
    while (await server.get("/healthz").then(({ status }) => status === 200, () => false));
    await upload.send(A.slice(100));
    const { status, text } = await upload.reply(), { code, log } = await stopped;
    assert.deepEqual([status, JSON.parse(text).valid, code], [200, true, 0]);
    assert.match(log, /POST \/v1\/verify 200/);
  }));

Deno.test("SIGTERM does not wait for a refused client to hang up", () =>
  withServer({}, async (server) => {
    const upload = await Upload.open(server, `Content-Length: ${2 ** 30}`);
    assertProblem(await upload.response(), 413, /limit/);
    const code = await unlessHung(server.stop().then(({ code }) => code));
    upload.connection.close();
    assert.equal(code, 0);
  }));

Deno.test("the log has one line a request, without its body, query or headers", () =>
  withServer({}, async (server) => {
    await server.post("/v1/verify", '{"private": 1}', { "x-note": "private" });
    await server.post("/v1/crosscheck?private=1", "{}");
    await server.get("/healthz");
    const { log } = await server.stop();
    assert.doesNotMatch(log, /private|Warning/);
    assert.match(log, /No token is required \(CROSSCHECK_TOKEN is not read without -E\)/);
    const lines = log.slice(log.search(/^\d{4}-/m)).trimEnd().split("\n");
    assert.deepEqual(lines.map((line) => /^\d{4}-\S+Z (.*) \d+ms$/.exec(line)?.[1]), [
      "POST /v1/verify 200",
      "POST /v1/crosscheck 400",
      "GET /healthz 200",
    ]);
  }));

Deno.test("without -N the server says so, and does not start", () =>
  assert.rejects(withServer({ allow: "-R" }, () => {}), /exited with 2: .*Run it with -N/s));

Deno.test("beyond loopback the server does not start without a token or --open", async () => {
  const env = { CROSSCHECK_TOKEN: "set but unreadable" };
  // It may listen only on loopback here, so getting as far as that refusal shows that it would start.
  const start = (...more) =>
    withServer(
      { allow: "--allow-net=127.0.0.1", args: ["--host", "0.0.0.0", ...more], env },
      () => {},
    );
  await assert.rejects(start(), /exited with 2: .*needs a token.*--open/s);
  await assert.rejects(start("--open"), /exited with 2: .*cannot listen/s);
});
