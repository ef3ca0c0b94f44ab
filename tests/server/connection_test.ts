import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:http2";
import { text } from "node:stream/consumers";
import { assertProblem, json, Upload, withServer } from "../support/listening.ts";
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

Deno.test("the work of a client that left ends at the deadline, and the log holds no notice", () =>
  withServer({ allow: "-NR", args: ["--deadline", "0.2"] }, async (server) => {
    const ignore = Array.from({ length: 1000 }, (_, index) => ({ lane: `*x${index}*` }));
    const body = json({ ...sides(3000), policy: JSON.stringify({ ignore }) });
    (await posted(server, body)).connection.close();
    assertProblem(await server.post("/v1/crosscheck", body), 503, /deadline/);
    const { log } = await server.stop();
    assert.doesNotMatch(log, /POST \/v1\/crosscheck 200/);
    assert.doesNotMatch(log, /^(?!\d{4}-|Listening|No token)./m);
  }));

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
