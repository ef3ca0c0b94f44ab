import assert from "node:assert/strict";
import {
  assertProblem,
  assertStillAnswers,
  form,
  json,
  Upload,
  withServer,
} from "../support/listening.ts";
import { example } from "../support/mod.ts";

const A = example("a"), PAIR = { a: A, b: example("b") };
const CHUNKED = "Transfer-Encoding: chunked";
const LIMIT = 128 * 1024;

/** A small body is taken whole and any other is streamed, so each fault is tried on each. */
const PARTIAL = {
  "small": ["Content-Length: 1000", "[{"],
  "large": ["Content-Length: 100000", "[{"],
  "chunked": [CHUNKED, "2\r\n[{\r\n"],
};

const MALFORMED = [
  ["/v1/crosscheck", "", /must be a JSON object/],
  ["/v1/crosscheck", "[1, 2]", /must be a JSON object/],
  ["/v1/crosscheck", json(PAIR).slice(0, -200), /must be a JSON object/],
  ["/v1/crosscheck", `${json(PAIR)} x`, /end of the body/],
  ["/v1/crosscheck", new Uint8Array([0x7b, 0x22, 0xff, 0x22, 0x3a, 0x31, 0x7d]), /JSON object/],
  ["/v1/crosscheck", json({ a: A }), /b is missing/],
  ["/v1/crosscheck", form({ b: A }), /a is missing/],
  ["/v1/crosscheck", json(PAIR, { tolerence: "1" }), /Unknown field "tolerence"/],
  ["/v1/crosscheck", json(PAIR, { a: "[]" }), /a is given twice/],
  ["/v1/crosscheck?tolerance=1", form(PAIR, { tolerance: "1" }), /tolerance is given twice/],
  ["/v1/verify?gates=1", A, /Unknown parameter "gates"/],
  ["/v1/verify?gate=yes", A, /gate must be/],
  ["/v1/verify?gate=1&gate=0", A, /given twice/],
  ["/v1/verify?expect=", A, /64 hex digits/],
  ["/v1/verify?format=pdf", A, /format must be/],
  ["/v1/adapt?format=html", json({ record: A }), /format must be/],
  ["/v1/adapt", json({ record: A }, { as: "other" }), /as must be/],
  ["/v1/adapt", json({ record: A, metrics: "[1]" }), /array of names/],
  ["/v1/lean/compare", json({ target: "{}", ...PAIR }, { at: "today" }), /at must be/],
];

Deno.test("the server refuses a bad request, and then still answers", (t) =>
  withServer({ args: ["--max-body", String(LIMIT / 2 ** 20)] }, async (server) => {
    const step = (name, body) =>
      t.step(name, async () => {
        await body();
        await assertStillAnswers(server);
      });

    await step("a declared size over the limit is 413 before any of the body", async () => {
      const upload = await Upload.open(server, `Content-Length: ${LIMIT + 1}`);
      assertProblem(await upload.reply(), 413, /131072 bytes/);
    });

    await step("a chunked body one byte over the limit is 413", async () => {
      const upload = await Upload.open(server, CHUNKED);
      for (const text of [A.padEnd(LIMIT), " "]) await upload.chunk(text);
      assertProblem(await upload.reply(), 413, /131072 bytes/);
    });

    await step("a body of exactly the limit is evaluated, chunked or not", async () => {
      assert.equal((await server.post("/v1/verify?gate=1", A.padEnd(LIMIT))).status, 200);
      const upload = await Upload.open(server, CHUNKED, "/v1/verify?gate=1");
      for (const text of [A, " ".repeat(LIMIT - A.length), ""]) await upload.chunk(text);
      assert.equal((await upload.reply()).status, 200);
    });

    // What did arrive is an intact chain, and must not be taken for the whole.
    for (
      const [kind, framing] of [
        ["small", `Content-Length: ${A.length + 1}`],
        ["large", "Content-Length: 100000"],
        ["chunked", CHUNKED],
      ]
    ) {
      await step(`a truncated ${kind} body is 400`, async () => {
        const upload = await Upload.open(server, framing);
        await (kind === "chunked" ? upload.chunk(A) : upload.send(A));
        await upload.connection.closeWrite();
        assertProblem(await upload.reply(), 400, /cut short|ends after/);
      });
    }

    for (const [at, [path, body, detail]] of MALFORMED.entries()) {
      await step(`malformed request ${at} to ${path} is 400`, async () => {
        assertProblem(await server.post(path, body), 400, detail);
      });
    }

    await step("multipart that is cut short or has no boundary is 400", async () => {
      const whole = new Response(form(PAIR)), type = whole.headers.get("content-type");
      const text = await whole.text();
      for (const [body, as] of [[text.slice(0, -200), type], [text, "multipart/form-data"]]) {
        const got = await server.post("/v1/crosscheck", body, { "content-type": as });
        assertProblem(got, 400, /multipart body is malformed/);
      }
    });

    await step("a malformed document is evaluated, as INVALID", async () => {
      for (const body of ["", A.slice(0, -9), new Uint8Array([0xff]), "[".repeat(9999)]) {
        const { status, text } = await server.post("/v1/verify", body);
        assert.deepEqual([status, JSON.parse(text).valid], [200, false]);
      }
      const { status, text } = await server.post("/v1/crosscheck", json({ a: A, b: "[NaN]" }));
      assert.deepEqual([status, JSON.parse(text).verdict], [200, "INVALID"]);
    });

    await step("an unknown route is 404, and a wrong method 405", async () => {
      for (const path of ["/v1/seal", "/schemas/absent", "/schemas/constructor"]) {
        assertProblem(await server.get(path), 404, /no such route/);
      }
      const got = await server.get("/v1/verify");
      assertProblem(got, 405, /POST/);
      assert.equal(got.headers.get("allow"), "POST");
    });
  }));

Deno.test("a stalled upload is 408, and then the server still answers", () =>
  withServer({ args: ["--stall", "0.5"] }, async (server) => {
    await Promise.all(
      Object.values(PARTIAL).map(async ([framing, start]) => {
        const upload = await Upload.open(server, framing);
        await upload.send(start);
        assertProblem(await upload.reply(), 408, /stalled.* 0\.5 s/);
      }),
    );
    await assertStillAnswers(server);
  }));

Deno.test("past its limit of requests the server says 503, until one ends", () =>
  withServer({ args: ["--max-in-flight", "1"] }, async (server) => {
    const held = await Upload.open(server, `Content-Length: ${A.length}\r\nExpect: 100-continue`);
    await held.continued();
    const refused = await server.post("/v1/verify", "[]"), health = await server.get("/healthz");
    await held.send(A);
    assert.equal((await held.reply()).status, 200);
    assertProblem(refused, 503, /work in flight/);
    assert.deepEqual([refused.headers.get("retry-after"), health.status], ["1", 200]);
    await assertStillAnswers(server);
  }));
