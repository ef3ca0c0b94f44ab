/** A loopback server that stands in for a model's provider. */

const usage = { input_tokens: 7, output_tokens: 3 };

/** A successful answer of each API. */
export const ANSWERS = {
  anthropic: (text, stop = "end_turn") => () =>
    Response.json({
      type: "message",
      role: "assistant",
      model: "m-1",
      content: [{ type: "thinking", thinking: "Hm.", signature: "" }, { type: "text", text }],
      stop_reason: stop,
      usage,
    }),
  openai: (text, stop = "stop") => () =>
    Response.json({
      object: "chat.completion",
      model: "m-1",
      choices: [
        stop === "refusal"
          ? { message: { content: null, refusal: text }, finish_reason: "stop" }
          : { message: { content: text, refusal: null }, finish_reason: stop },
      ],
      usage: { prompt_tokens: 7, completion_tokens: 3, total_tokens: 10 },
    }),
};

/** An error in the shape that both share. It quotes the key, as a provider may. */
export function failing(status: number, headers = {}) {
  return (request) => {
    const message = `Not for ${request.headers.get("authorization")}`;
    return Response.json({ type: "error", error: { type: "api_error", message } }, {
      status,
      headers,
    });
  };
}

/** Answers with each step of `script` in turn, and then with its last. */
export async function withProvider(script, work) {
  const requests = [], stop = new AbortController();
  const where = { hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} };
  const server = Deno.serve(where, async (request) => {
    const { url, headers } = request, body = await request.json(), at = performance.now();
    requests.push({ path: new URL(url).pathname, headers: Object.fromEntries(headers), body, at });
    return script[Math.min(requests.length, script.length) - 1](request);
  });
  try {
    return await work(`http://127.0.0.1:${server.addr.port}`, requests);
  } finally {
    stop.abort();
    await server.finished;
  }
}
