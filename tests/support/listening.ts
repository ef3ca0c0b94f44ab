/** A real server on loopback, and requests to it that `fetch` cannot make. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { example, examplePath, ROOT, utf8 } from "./mod.ts";

export interface Start {
  /** Deno's permission flags, `-N` by default. */
  allow?: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface Server {
  url: string;
  port: number;
  post(path: string, body: BodyInit, headers?: HeadersInit): Promise<Reply>;
  get(path: string): Promise<Reply>;
  /** Sends SIGTERM once, and gives the exit code and all of standard error. */
  stop(): Promise<{ code: number; log: string }>;
}

export interface Reply {
  status: number;
  headers: Headers;
  /** The media type, without parameters. */
  type: string;
  text: string;
}

function reply(status: number, headers: Headers, text: string): Reply {
  return { status, headers, text, type: headers.get("content-type")?.split(";")[0] ?? "" };
}

async function request(url: string, init?: RequestInit): Promise<Reply> {
  const response = await fetch(url, init);
  return reply(response.status, response.headers, await response.text());
}

/** Runs `work` against a new server, which is stopped afterwards. */
export async function withServer(start: Start, work: (server: Server) => unknown): Promise<void> {
  const { allow = "-N", args = [], env } = start;
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "--no-prompt", allow, join(ROOT, "server", "main.ts"), "--port", "0", ...args],
    cwd: ROOT,
    env,
    stdin: "null",
    stdout: "null",
    stderr: "piped",
  }).spawn();
  const listening = Promise.withResolvers<RegExpExecArray>();
  const ended = (async () => {
    let log = "";
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
      const found = /Listening on (http:\/\/127\.0\.0\.1:(\d+))\n/.exec(log += text);
      if (found) listening.resolve(found);
    }
    const { code } = await child.status;
    listening.reject(new Error(`the server exited with ${code}: ${log}`));
    return { code, log };
  })();
  const [, url, port] = await listening.promise;
  let stopping = false;
  const stop = () => {
    if (!stopping) child.kill("SIGTERM");
    stopping = true;
    return ended;
  };
  // A server that hangs must fail its test, not hold up the run.
  const watchdog = setTimeout(() => child.kill("SIGKILL"), 120_000);
  try {
    await work({
      url,
      port: Number(port),
      post: (path, body, headers) => request(url + path, { method: "POST", body, headers }),
      get: (path) => request(url + path),
      stop,
    });
  } finally {
    await stop();
    clearTimeout(watchdog);
  }
}

/** A POST that is written piece by piece. */
export class Upload {
  constructor(readonly connection: Deno.TcpConn) {}

  static async open(server: Server, framing: string, path = "/v1/verify"): Promise<Upload> {
    const upload = new Upload(await Deno.connect({ hostname: "127.0.0.1", port: server.port }));
    await upload.send(
      `POST ${path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n${framing}\r\n\r\n`,
    );
    return upload;
  }

  async send(text: string): Promise<void> {
    for (let rest = utf8(text); rest.length > 0;) {
      rest = rest.subarray(await this.connection.write(rest));
    }
  }

  chunk(text: string): Promise<void> {
    return this.send(`${utf8(text).length.toString(16)}\r\n${text}\r\n`);
  }

  /** Waits for the answer to `Expect: 100-continue`, which shows that the request is in flight. */
  async continued(): Promise<void> {
    assert.match(await this.#read(), /^HTTP\/1.1 100 /);
  }

  async #read(): Promise<string> {
    const buffer = new Uint8Array(65536);
    return new TextDecoder().decode(buffer.subarray(0, await this.connection.read(buffer) ?? 0));
  }

  /** Reads a whole ASCII response, and leaves the connection open. */
  async response(): Promise<Reply> {
    for (let all = "";;) {
      const more = await this.#read(), end = (all += more).indexOf("\r\n\r\n");
      assert.notEqual(more, "", `the connection closed after ${JSON.stringify(all)}`);
      if (end < 0) continue;
      const [first, ...lines] = all.slice(0, end).split("\r\n"), text = all.slice(end + 4);
      const headers = new Headers(lines.map((line) => line.split(/: (.*)/, 2)));
      if (text.length >= Number(headers.get("content-length"))) {
        return reply(Number(first.split(" ")[1]), headers, text);
      }
    }
  }

  /** Reads a whole response, and hangs up. */
  reply(): Promise<Reply> {
    return this.response().finally(() => this.connection.close());
  }
}

/** What `promise` gives, or "never" if it hangs. */
export function unlessHung<T>(promise: Promise<T>): Promise<T | "never"> {
  const { promise: hung, resolve } = Promise.withResolvers<"never">();
  const timer = setTimeout(resolve, 3000, "never");
  return Promise.race([promise, hung]).finally(() => clearTimeout(timer));
}

/** A multipart body of files, and of short values. */
export function form(files: Record<string, string>, values: Record<string, string> = {}): FormData {
  const data = new FormData();
  for (const [name, text] of Object.entries(files)) {
    data.append(name, new File([text], `${name}.json`));
  }
  for (const [name, value] of Object.entries(values)) data.append(name, value);
  return data;
}

export const isJson = (text: string) => /^\s*[[{]/.test(text) && !/^\{.*\}\n\{/.test(text);

/** A JSON body that holds each JSON document in place, unparsed, and any other as a string. */
export function json(files: Record<string, string>, values: Record<string, string> = {}): string {
  const members = [
    ...Object.entries(files).map(([name, text]) =>
      `"${name}": ${isJson(text) ? text : JSON.stringify(text)}`
    ),
    ...Object.entries(values).map(([name, value]) => `"${name}": ${JSON.stringify(value)}`),
  ];
  return `{${members.join(", ")}}`;
}

export function assertProblem(got: Reply, status: number, detail: RegExp): void {
  assert.deepEqual([got.status, got.type], [status, "application/problem+json"], got.text);
  assert.equal(JSON.parse(got.text).status, status);
  assert.match(JSON.parse(got.text).detail, detail);
}

export async function assertStillAnswers(server: Server, headers?: HeadersInit): Promise<void> {
  const { status, text } = await server.post("/v1/verify?gate=1", example("a"), headers);
  assert.equal(status, 200, text);
  assert.equal(JSON.parse(text).terminal, JSON.parse(example("a")).at(-1).chain_hash);
}

const TIMINGS = { a: "before.csv", b: "after.csv" };
const AT = "2026-09-06T12:00:00Z";

function sample(path: string, names: Record<string, string>, values, command: string, code = 0) {
  const pathOf = (name) =>
    name === "policy"
      ? join(ROOT, "examples/policy.json")
      : name.includes("/")
      ? join(ROOT, "examples", name)
      : examplePath(name);
  const files = Object.fromEntries(
    Object.entries(names).map(([k, name]) => [k, Deno.readTextFileSync(pathOf(name))]),
  );
  const args = command.split(" ").map((word) =>
    word[0] === "$" ? pathOf(names[word.slice(1)]) : word
  );
  const title = `${path} of ${[...Object.values(names), ...Object.values(values)].join(", ")}`;
  return {
    title,
    path,
    files,
    values,
    args,
    passes: code === 0,
    bare: /verify|validate|history/.test(path),
  };
}

/** Requests for every route, each with the command that must give the same, and its exit code. */
export const SAMPLES = [
  sample("/v1/verify", { document: "a" }, {}, "verify $document --format json"),
  sample("/v1/verify", { document: "lean-receipt" }, {}, "verify $document --format json"),
  sample("/v1/verify", { document: "payload" }, {}, "verify $document --format json", 5),
  sample(
    "/v1/history/changes",
    { history: "history.jsonl" },
    {},
    "history changes $history --format json",
  ),
  sample("/v1/crosscheck", { a: "a", b: "b" }, {}, "crosscheck $a $b --format json"),
  sample(
    "/v1/crosscheck",
    { a: "history.jsonl", b: "new.csv" },
    {},
    "crosscheck $a $b --format json",
    3,
  ),
  sample(
    "/v1/crosscheck",
    { a: "a", b: "b" },
    { tolerance: "0.0" },
    "crosscheck $a $b --tol 0.0 --format json",
    3,
  ),
  sample("/v1/crosscheck", { a: "a", b: "payload" }, {}, "crosscheck $a $b --format json", 5),
  sample("/v1/crosscheck", TIMINGS, {}, "crosscheck $a $b --format json", 3),
  sample(
    "/v1/crosscheck",
    { ...TIMINGS, policy: "policy" },
    {},
    "crosscheck $a $b --policy $policy --format json",
  ),
  sample(
    "/v1/crosscheck",
    { a: "a", b: "b" },
    { waive: '["machine", "parameters"]' },
    "crosscheck $a $b --waive machine --waive parameters --format json",
  ),
  sample(
    "/v1/crosscheck",
    { a: "a", b: "b", c: "a", d: "b", e: "b", f: "a", g: "a", h: "b" },
    {},
    "crosscheck $a $b $c $d $e $f $g $h --format json",
  ),
  sample(
    "/v1/bundle",
    { ...TIMINGS, c: "before.csv", policy: "policy" },
    { waive: "cpu" },
    "bundle $a $b $c --policy $policy --waive cpu",
  ),
  sample("/v1/adapt", { record: "before.csv" }, {}, "adapt $record"),
  sample("/v1/bundle", { a: "a", b: "b" }, {}, "bundle $a $b"),
  sample(
    "/v1/crosscheck",
    { a: "native-chain", b: "http-run", context_b: "http-context", inputs: "http-inputs" },
    {},
    "crosscheck $a $b --context-b $context_b --inputs $inputs --format json",
  ),
  sample("/v1/verify", { document: "http-run" }, {}, "verify $document --format json"),
  sample("/v1/adapt", { record: "native-chain" }, {
    as: "stdlib-retrieval",
    metrics: '["mrr", "map"]',
  }, "adapt $record --as stdlib-retrieval --metric mrr --metric map"),
  sample(
    "/v1/adapt",
    { record: "http-run", context: "http-context", inputs: "http-inputs" },
    {},
    "adapt $record --context $context --inputs $inputs",
  ),
  sample(
    "/v1/lean/validate",
    { receipt: "lean-receipt" },
    {},
    "lean validate $receipt --format json",
  ),
  sample("/v1/lean/validate", { receipt: "lean-a" }, {}, "lean validate $receipt --format json", 5),
  sample(
    "/v1/lean/compare",
    { target: "lean-target", a: "lean-a", b: "lean-b" },
    { at: AT },
    `lean compare $target $a $b --at ${AT} --format json`,
  ),
  sample(
    "/v1/lean/compare",
    { target: "payload", a: "lean-a", b: "lean-b" },
    { at: AT },
    `lean compare $target $a $b --at ${AT} --format json`,
    5,
  ),
  sample(
    "/v1/review/prompt",
    { pack: "review/pack.json" },
    {},
    "review prompt $pack --format json",
  ),
  sample(
    "/v1/review/ingest",
    { reply: "review/reply.txt", pack: "review/pack.json" },
    { model: "m", fail_on: "findings" },
    "review ingest $reply --pack $pack --model m --gate findings --format json",
    4,
  ),
];
