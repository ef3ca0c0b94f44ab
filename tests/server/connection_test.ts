import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:http2";
import { text } from "node:stream/consumers";
import { listen } from "../../server/listener.ts";
import { assertStillAnswers, json, Upload, withServer } from "../support/listening.ts";
import { example } from "../support/mod.ts";

function sides(lanes) {
  const lines = Array.from({ length: lanes }, (_, lane) => `l${lane},time,1\n`);
  const csv = `lane,metric,value\n${lines.join("")}`;
  return Object.fromEntries([..."abcdefgh"].map((side) => [side, csv]));
}

async function posted(server, body, path = "/v1/crosscheck") {
  const upload = await Upload.open(server, `Content-Length: ${body.length}`, path);
  await upload.send(body);
  return upload;
}

/** Runs `work` against a handler that reads the body and then never ends, unless its client leaves. */
async function withEndlessWork(work) {
  const read = Promise.withResolvers(), left = Promise.withResolvers();
  const listener = await listen(
    async (request) => {
      await request.bytes();
      read.resolve();
      await once(request.signal, "abort");
      left.resolve();
      return new Response("");
    },
    "127.0.0.1",
    0,
  );
  const watchdog = setTimeout(() => left.reject(new Error("the signal never aborted")), 20_000);
  await work(listener.address, read.promise);
  await left.promise.finally(() => clearTimeout(watchdog));
  await listener.close();
}

for (const size of [10, 400_000]) {
  Deno.test(`the signal aborts when the HTTP/1.1 client of ${size} bytes leaves`, () =>
    withEndlessWork(async (server, read) => {
      const upload = await posted(server, "x".repeat(size));
      await read;
      upload.connection.close();
    }));
}

Deno.test("the signal aborts when an HTTP/2 client leaves", () =>
  withEndlessWork(async ({ port }, read) => {
    const session = connect(`http://127.0.0.1:${port}`);
    session.request({ ":method": "POST" }).on("error", () => {}).end("x".repeat(400_000));
    await read;
    session.destroy();
  }));

Deno.test("a worker stops when its client leaves, and the log holds no notice", () =>
  withServer({ allow: "-NR" }, async (server) => {
    const ignore = Array.from({ length: 1000 }, (_, index) => ({ lane: `*x${index}*` }));
    const body = json({ ...sides(3000), policy: JSON.stringify({ ignore }) });
    (await posted(server, body)).connection.close();
    await assertStillAnswers(server);
    assert.equal((await server.post("/v1/crosscheck", json(sides(80)))).status, 200);
    const { log } = await server.stop();
    assert.match(log, /POST \/v1\/crosscheck 400/);
    assert.doesNotMatch(log, /^(?!\d{4}-|Listening|No token)./m);
  }));

Deno.test("a client that closes only its sending half gets its whole answer", () =>
  withServer({ allow: "-NR" }, async (server) => {
    for (const lanes of [1, 80]) {
      const { connection } = await posted(server, json(sides(lanes)));
      await connection.closeWrite();
      const all = await new Response(connection.readable).text();
      assert.match(all.slice(0, 9999), /^(HTTP\/1.1 100 Continue\r\n\r\n)*HTTP\/1.1 200 /);
      assert.equal(JSON.parse(all.slice(all.indexOf("{"))).pairs[27].rows.length, lanes);
    }
  }));

Deno.test("a half-closed client is not taken for gone, however often it is probed", async () => {
  const probed = Promise.withResolvers();
  const slow = ({ signal }) => probed.promise.then(() => new Response(`aborted ${signal.aborted}`));
  const listener = await listen(slow, "127.0.0.1", 0);
  const { connection } = await posted(listener.address, "x");
  await connection.closeWrite();
  let all = "";
  for await (const more of connection.readable.pipeThrough(new TextDecoderStream())) {
    if ((all += more).split("100 Continue").length > 3) probed.resolve();
  }
  assert.match(all, /HTTP\/1.1 200 .*aborted false$/s);
  await listener.close();
});

Deno.test("a body of any size arrives whole, on a reused connection or a half-closed one", async () => {
  const echo = async (request) => new Response(await request.bytes());
  const listener = await listen(echo, "127.0.0.1", 0), { port } = listener.address;
  for (const size of [0, 1, 20_000, 65_400, 65_536, 95_000, 131_072, 200_000, 3_000_000]) {
    const body = "0123456".repeat(size).slice(0, size);
    const response = await fetch(`http://127.0.0.1:${port}`, { method: "POST", body });
    assert.ok(await response.text() === body, `${size} bytes, reused`);
    const { connection } = await posted({ port }, body);
    await connection.closeWrite();
    const all = await new Response(connection.readable).text();
    assert.ok(all.endsWith(`\r\n\r\n${body}`), `${size} bytes, half-closed`);
  }
  await listener.close();
});

Deno.test("a refused client can finish sending before it reads why", () =>
  withServer({ args: ["--max-body", "1"] }, async (server) => {
    const upload = await posted(server, "x".repeat(30_000_000));
    assert.equal((await upload.reply()).status, 413);
  }));

Deno.test("HTTP/2 is served on the same port, with short, long and refused requests", () =>
  withServer({ args: ["--max-body", "1"] }, async (server) => {
    const session = connect(server.url);
    const post = async (path, body) => {
      const stream = session.request({ ":method": "POST", ":path": path }).end(body);
      const [headers] = await once(stream, "response");
      return [headers[":status"], JSON.parse(await text(stream))];
    };
    assert.equal((await post("/v1/verify", example("a")))[1].valid, true);
    assert.equal((await post("/v1/crosscheck", json(sides(80))))[1].pairs.length, 28);
    assert.equal((await post("/v1/verify", "x".repeat(1_050_000)))[0], 413);
    const closed = once(session, "close"), { code, log } = await server.stop();
    await closed;
    assert.equal(code, 0);
    assert.doesNotMatch(log, /Warning|Error/);
  }));

Deno.test("a request that arrives in small pieces is read in order", () =>
  withServer({}, async (server) => {
    const body = example("a"), { port } = new URL(server.url), statuses = new Set();
    const head =
      `POST /v1/verify?gate=1 HTTP/1.1\r\nHost: x\r\nContent-Length: ${body.length}\r\n\r\n`;
    const bytes = new TextEncoder().encode(head + body), answer = new Uint8Array(12);
    for (let round = 0; round < 400; round++) {
      using socket = await Deno.connect({ hostname: "127.0.0.1", port: Number(port) });
      socket.setNoDelay(true);
      // Pieces that land just as the protocol is told are the ones that could overtake the first.
      for (let at = 0; at < bytes.length; at += await socket.write(bytes.subarray(at, at + 400))) {
        for (const until = performance.now() + round % 30 / 100; performance.now() < until;);
      }
      await socket.read(answer);
      statuses.add(new TextDecoder().decode(answer));
    }
    assert.deepEqual([...statuses], ["HTTP/1.1 200"]);
  }));
