/**
 * BM25 by SQLite's FTS5, behind HTTP. It shares no code with crosscheck or with `bm25.py`.
 *
 *     deno run --allow-net=127.0.0.1 evidence/bm25_sqlite.ts
 *
 * It prints the address of its endpoint, on a free loopback port. POST
 * `{corpus, queries, qrels, variant}` there, and the answer is a run receipt.
 */
import { createHash } from "node:crypto";
import { DatabaseSync } from "node:sqlite";

type Grades = Record<string, number>;
type Scores = { "ndcg@10": number; "recall@10": number };

interface Job {
  corpus: Record<string, string>;
  queries: Record<string, string>;
  qrels: Record<string, Grades>;
  variant: string;
}

const TOP_K = 10, ROUTE = "/v1/run/sparse";
const TOKENIZERS = new Map([["natural", "porter unicode61"], ["matched", "unicode61"]]);

/** Python's spelling of a float from 0 to 1. */
function spellScore(score: number): string {
  if (Number.isInteger(score)) return score.toFixed(1);
  return score < 1e-4 ? score.toExponential().replace(/e-(\d)$/, "e-0$1") : `${score}`;
}

/** Python's `json.dumps(value, sort_keys=True)`, for strings, numbers and objects of them. */
function dumps(value: unknown, spell: (number: number) => string = String): string {
  if (typeof value === "number") return spell(value);
  if (typeof value === "string") {
    const escape = (unit: string): string =>
      `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return JSON.stringify(value).replace(/[^ -~]/g, escape);
  }
  // Python sorts by code point, which is the order of UTF-8 bytes and not of JavaScript strings.
  const members = Object.entries(value as object)
    .map(([key, member]) => ({ order: new TextEncoder().encode(key).toHex(), key, member }))
    .sort((a, b) => a.order < b.order ? -1 : 1);
  return `{${
    members.map(({ key, member }) => `${dumps(key)}: ${dumps(member, spell)}`).join(", ")
  }}`;
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function score(query: string, top: string[], judged: Grades = {}): Scores {
  const ideal = Object.values(judged).filter((grade) => grade > 0).sort((a, b) => b - a);
  if (ideal.length === 0) throw new Error(`query ${query} has no relevant document`);
  const gains = top.map((id) => Object.hasOwn(judged, id) ? judged[id]! : 0);
  const discounted = (list: number[]): number =>
    list.slice(0, TOP_K).reduce((sum, gain, at) => sum + gain / Math.log2(at + 2), 0);
  return {
    "ndcg@10": discounted(gains) / discounted(ideal),
    "recall@10": gains.filter((gain) => gain > 0).length / ideal.length,
  };
}

function search(job: Job, tokenizer: string): [query: string, scores: Scores][] {
  const db = new DatabaseSync(":memory:");
  try {
    db.exec(`CREATE VIRTUAL TABLE docs USING fts5(id UNINDEXED, body, tokenize = '${tokenizer}')`);
    const insert = db.prepare("INSERT INTO docs VALUES (?, ?)");
    db.exec("BEGIN");
    for (const [id, body] of Object.entries(job.corpus)) insert.run(id, body);
    db.exec("COMMIT");
    const best = db.prepare("SELECT id FROM docs(?) ORDER BY bm25(docs), id LIMIT ?");
    return Object.entries(job.queries).map(([query, text]) => {
      const anyWord = text.match(/[\p{L}\p{N}]+/gu)?.map((word) => `"${word}"`).join(" OR ");
      const top = anyWord ? best.all(anyWord, TOP_K).map((row) => row.id as string) : [];
      return [query, score(query, top, job.qrels[query])];
    });
  } finally {
    db.close();
  }
}

/** The receipt as text: `JSON.stringify` would write a hashed `1.0` as `1`. */
function run(job: Job): string {
  const tokenizer = TOKENIZERS.get(job.variant);
  if (tokenizer === undefined) throw new Error("variant must be natural or matched");
  for (const name of ["corpus", "queries", "qrels"] as const) {
    if (Object.keys(job[name] ?? {}).length === 0) throw new Error(`${name} is missing or empty`);
  }
  const rows = search(job, tokenizer);
  const both = (of: (name: keyof Scores) => number): Scores => ({
    "ndcg@10": of("ndcg@10"),
    "recall@10": of("recall@10"),
  });
  const means = both((name) => rows.reduce((sum, [, row]) => sum + row[name], 0) / rows.length);
  const metrics = dumps(means, spellScore);
  const rest = JSON.stringify({
    run_id: crypto.randomUUID(),
    lane: "sparse_bm25",
    status: "MEASURED",
    dataset_hash: sha256(dumps(job.corpus)),
    query_hash: sha256(dumps(job.queries)),
    qrels_hash: sha256(dumps(job.qrels)),
    // FTS5's bm25() has these two constants built in.
    model_revision: "bm25-k1=1.2-b=0.75",
    config: { top_k: TOP_K, tokenizer, sqlite: sqliteVersion() },
    result_hash: sha256(metrics),
    timestamp: Date.now() / 1000,
    detail: "evidence/bm25_sqlite.ts",
    per_query: Object.fromEntries(
      rows.map(([query, row]) => [query, both((name) => Number(row[name].toFixed(6)))]),
    ),
  });
  return `{"metrics":${metrics},${rest.slice(1)}`;
}

function sqliteVersion(): unknown {
  const db = new DatabaseSync(":memory:"), row = db.prepare("SELECT sqlite_version() AS v").get();
  db.close();
  return row?.v;
}

Deno.serve({
  hostname: "127.0.0.1",
  port: 0,
  onListen: ({ port }) => console.log(`http://127.0.0.1:${port}${ROUTE}`),
}, async (request: Request): Promise<Response> => {
  if (request.method !== "POST" || new URL(request.url).pathname !== ROUTE) {
    return Response.json({ detail: `the only route is POST ${ROUTE}` }, { status: 404 });
  }
  try {
    const headers = { "content-type": "application/json" };
    return new Response(run(await request.json()), { headers });
  } catch (error) {
    return Response.json({ status: "FAILED", detail: (error as Error).message }, { status: 400 });
  }
});
