/** Both providers, against loopback servers that answer as their documentation says. */
import assert from "node:assert/strict";
import { askCommand, askProvider } from "../../../observers/reviewers/ask.ts";
import { ANSWERS, failing, withProvider } from "../../support/providers.ts";

const limits = (timeoutMs = 20_000) => ({ timeoutMs, signal: new AbortController().signal });
const never = () =>
  new Response(new ReadableStream({ start: (out) => out.enqueue(new Uint8Array([123])) }));

for (const [provider, answer] of Object.entries(ANSWERS)) {
  const ask = (script, timeoutMs) =>
    withProvider(script, async (url, requests) => {
      const endpoint = { provider, url: new URL(url), model: "m", key: "synthetic-key" };
      return { ...await askProvider(endpoint, "Review.", limits(timeoutMs)), requests };
    });

  Deno.test(`${provider}: a 429 is tried again after Retry-After`, async () => {
    const { requests, ...asked } = await ask([
      failing(429, { "retry-after": "1" }),
      answer("Fine."),
    ]);
    const tokens = { input: 7, output: 3 };
    assert.deepEqual(asked, { reply: "Fine.", model: "m-1", tokens, failure: undefined });
    assert.ok(requests[1].at - requests[0].at >= 990);
    const { headers, body } = requests[1], anthropic = provider === "anthropic";
    assert.equal(headers.authorization, "Bearer synthetic-key");
    assert.equal(headers["x-api-key"], anthropic ? "synthetic-key" : undefined);
    assert.equal(headers["anthropic-version"], anthropic ? "2026-10-21" : undefined);
    const messages = [{ role: "user", content: "Review." }];
    assert.deepEqual(body, { model: "m", ...anthropic && { max_tokens: 16000 }, messages });
  });

  Deno.test(`${provider}: each fault is a failure, after a bounded number of tries`, async () => {
    const tomorrow = new Date(Date.now() + 864e5).toUTCString();
    const cut = provider === "anthropic" ? "max_tokens" : "length";
    await Promise.all([
      [failing(401), 1, /answered 401: Not for Bearer/],
      [failing(500), 3, /answered 500/],
      ...[
        { object: "error", message: "Too long" },
        { error: "Bad Request", message: "Too long" },
        { error: "Too long" },
        { detail: [{ msg: "Too long" }] },
        [{ error: { message: "Too long" } }],
      ].map((body) => [() => Response.json(body, { status: 400 }), 1, /answered 400: Too long$/]),
      [() => new Response("No such\npage", { status: 404 }), 1, /answered 404: No such page$/],
      [() => Response.json({ error: "No model" }), 1, /JSON: No model$/],
      [failing(429, { "retry-after": tomorrow }), 1, /answered 429/],
      [failing(503, { "x-should-retry": "false" }), 1, /answered 503/],
      [failing(307, { location: "/elsewhere" }), 1, /answered 307/],
      [() => new Response('{"content": ['), 1, /other than its API's JSON/],
      [() => Response.json({ choices: [] }), 1, /other than its API's JSON/],
      [answer("{}", cut), 1, /cut off by the token limit/],
      [answer("No.", "refusal"), 1, /the model refused/],
      [answer("{}", "tool_use"), 1, /its stop reason is tool_use/],
      [never, 1, /no answer within 2 s/, 2000],
      [
        ({ signal }) => new Promise((end) => signal.onabort = () => end(new Response())),
        1,
        /no answer/,
        2000,
      ],
    ].map(async ([step, tries, why, timeoutMs]) => {
      const { failure, requests } = await ask([step], timeoutMs);
      assert.match(failure, why);
      assert.equal(requests.length, tries, `${why}`);
    }));
  });
}

Deno.test("a command gets the prompt in an empty folder, and its faults are failures", async () => {
  assert.deepEqual(await askCommand("ls -A; cat", "Review.", limits()), { reply: "Review." });
  const failed = await askCommand("echo half; echo no credit >&2; exit 7", "", limits());
  assert.deepEqual(failed, {
    reply: "half\n",
    failure: "the reviewer's command exited with 7: no credit",
  });
  assert.match((await askCommand("sleep 60", "", limits(200))).failure, /no answer within 0.2 s/);
});
