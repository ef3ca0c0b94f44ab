// The files are synthetic, in the shapes that Lighthouse 13, k6 1.2, Locust 2.43 and JMeter 5 write.
import assert from "node:assert/strict";
import { detectTool, toolFile } from "../../../adapters/tools/file.ts";
import { withLeastSpread } from "../../../adapters/tools/web/requests.ts";
import { summarise } from "../../../core/stats/noise.ts";
import { compare, near, read, refuses } from "../../support/timings.ts";

const verdict = (a, b, options?) => compare(a, b, options).verdict;
const lines = (...values) => values.map((value) => JSON.stringify(value)).join("\n");

const page = (rest = {}, lcp = 1000) => ({
  lighthouseVersion: "13.8.0",
  requestedUrl: "http://localhost:1/shop",
  finalDisplayedUrl: "http://localhost:1/shop",
  configSettings: { formFactor: "mobile", throttling: { rttMs: 150 } },
  audits: {
    "largest-contentful-paint": { numericValue: lcp },
    "total-blocking-time": { numericValue: lcp % 97 },
  },
  categories: { performance: { score: 0.9 }, seo: { score: 1 } },
  ...rest,
});

Deno.test("Lighthouse's reports meet across hosts, under equal conditions", () => {
  near(
    read({ lighthouseResult: page() }).measure(page().requestedUrl, "largest-contentful-paint"),
    1,
  );
  const elsewhere = { requestedUrl: "https://me:pw@b.test/shop" };
  assert.deepEqual(read(page(elsewhere)).names, ["https://b.test/shop"]);
  assert.equal(verdict(page(), page(elsewhere, 1020)), "CONSISTENT");
  assert.equal(verdict(page(), page(elsewhere, 1500)), "DIVERGENT");
  const changes = {
    form_factor: { configSettings: { formFactor: "desktop" } },
    "throttling.rttMs": { configSettings: { throttling: { rttMs: 40 } } },
    final_path: { finalDisplayedUrl: "http://localhost:1/login?next=shop" },
    lighthouse_version: { lighthouseVersion: "12.0.0" },
  };
  for (const [field, change] of Object.entries(changes)) {
    const { verdict, differences } = compare(page(), page(change));
    assert.deepEqual([verdict, differences[0].field], ["INCOMPARABLE", field]);
  }
});

Deno.test("a page or an audit that failed agrees with nothing", () => {
  const failures = [
    { runtimeError: { code: "NO_FCP" } },
    { runWarnings: ["The page loaded too slowly to finish within the time limit."] },
    { audits: { "largest-contentful-paint": { scoreDisplayMode: "error", numericValue: 0 } } },
    { categories: { performance: { score: null } } },
  ];
  for (const rest of failures) assert.equal(verdict(page(rest), page(rest)), "INCOMPARABLE");
});

const trend = (avg) => ({ avg, min: avg - 1, med: avg, max: avg + 1, "p(95)": avg + 0.5 });
const exported = (rest = {}, avg = 20) => ({
  root_group: {},
  metrics: {
    http_req_duration: trend(avg),
    http_req_blocked: trend(avg % 7 + 1),
    http_req_failed: { passes: 0, fails: 1000, value: 0 },
    http_reqs: { count: 1000, rate: 50 },
    iterations: { count: 500, rate: 25 },
    ...rest,
  },
});

Deno.test("each of k6's layouts gives the same mean and the same failures", () => {
  const duration = { type: "trend", contains: "time", values: trend(20) };
  const layouts = (failed) => {
    const point = (metric, value) => ({ type: "Point", metric, data: { value } });
    const declared = (metric, type) => ({ type: "Metric", metric, data: { type, contains: "" } });
    const machineReadable = (metadata) => ({
      metadata,
      results: {
        metrics: [
          { name: "http_req_duration", ...duration },
          { name: "http_req_failed", type: "rate", values: { matches: failed, total: 2 } },
        ],
      },
    });
    return [
      exported({ http_req_failed: { passes: failed, fails: 2 - failed } }),
      {
        metrics: {
          http_req_duration: duration,
          http_req_failed: { type: "rate", values: { passes: failed, fails: 2 - failed } },
        },
      },
      machineReadable({ k6Version: "2.0.0" }),
      machineReadable({ k6_version: "2.0.0" }),
      lines(
        declared("http_req_duration", "trend"),
        declared("http_req_failed", "rate"),
        ...[19, 21].map((time) => point("http_req_duration", time)),
        ...[0, failed].map((value) => point("http_req_failed", value)),
      ),
    ];
  };
  for (const file of layouts(0)) {
    assert.equal(read(file).measure("all", "http_req_duration.avg").value, 0.02);
  }
  for (const file of layouts(1)) {
    assert.deepEqual(read(file).failures, { all: "1 of 2 requests failed" });
  }
});

Deno.test("k6 passes only a run in which nothing went wrong", () => {
  const limit = (outcome) => ({
    http_req_duration: { ...trend(20), thresholds: { "avg<9": outcome } },
  });
  assert.equal(verdict(exported(), exported({}, 20.3)), "CONSISTENT");
  assert.equal(verdict(exported(limit(false)), exported(limit({ ok: true }))), "CONSISTENT");
  assert.equal(verdict(exported(), exported({}, 30)), "DIVERGENT");
  const mishaps = [
    limit(true),
    limit({ ok: false }),
    { checks: { passes: 9, fails: 1 } },
    { http_req_failed: { passes: 1, fails: 999 } },
    { dropped_iterations: { count: 3 } },
    { errors: { passes: 1, fails: 9 } },
    { http_reqs: { count: 500 } },
    { "http_req_duration{name:unused}": { avg: 0, max: 0 } },
  ];
  for (const rest of mishaps) {
    assert.equal(verdict(exported(), exported(rest)), "INCOMPARABLE", JSON.stringify(rest));
  }
});

Deno.test("a summary's spread never exceeds that of its times, and covers one slow request", () => {
  for (const power of [0.5, 1, 3, 20]) {
    const times = Array.from({ length: 200 }, (_, index) => (index / 100) ** power);
    const { mean, spread } = summarise(times);
    const [min, median, p90, p99, max] = [0, 99, 179, 197, 199].map((index) => times[index]);
    const { stddev } = withLeastSpread(mean, 200, { min, median, p90, p99, max });
    assert.ok(stddev <= spread.stddev && stddev > spread.stddev / 4, `${power}: ${stddev}`);
  }
  const stalled = { http_req_duration: { ...trend(20), avg: 23, max: 3020 } };
  assert.equal(compare(exported(), exported(stalled)).verdict, "INCOMPARABLE");
});

const HEADER =
  "timeStamp,elapsed,label,responseCode,responseMessage,threadName,dataType,success,URL\n";
const request = (time, ok = true, thread = 1) =>
  `1700000000000,${time},"a, b",200,OK,Users 1-${thread},text,${ok},\n`;

Deno.test("JMeter's log gives samples by label, however it was saved", () => {
  const body = request(10) + request(30, true, 2);
  const plain = body.replaceAll('"a, b"', "a");
  near(read(HEADER + body).measure("a, b"), 0.02, 2);
  near(read(`Run 7\r\n${HEADER.toUpperCase()}${body}`).measure("a, b"), 0.02, 2);
  assert.match(read(HEADER + request('"1,200"')).measure("a, b").failure, /NaN/);
  for (
    const text of [
      plain,
      (HEADER + plain).replaceAll(",", "\t"),
      HEADER + plain.replace("\n", `\n${HEADER}`),
    ]
  ) {
    const run = read(text);
    assert.deepEqual([run.tool, run.names, run.field("threads")], ["jmeter", ["a"], "2"]);
    near(run.measure("a"), 0.02, 2);
  }
});

Deno.test("a failed request is never timed, and a policy can accept only a few", () => {
  const log = (failed) => HEADER + request(50).repeat(200) + request(1, false).repeat(failed);
  const policy = JSON.stringify({ ignore: [{ metric: "error_rate" }] });
  near(read(log(1)).measure("a, b"), 0.05, 200);
  assert.equal(verdict(log(1), log(1)), "INCOMPARABLE");
  assert.equal(verdict(log(0), log(1), { policy }), "CONSISTENT");
  assert.equal(verdict(log(0), log(9), { policy }), "INCOMPARABLE");
  assert.equal(verdict(log(0), log(0) + "1700000000000,5"), "INCOMPARABLE");
  refuses("timeStamp,elapsed,label\n1,2,a\n", /does not say which requests failed/);
});

const STATISTICS = {
  Total: { sampleCount: 20, errorCount: 5, meanResTime: 5 },
  good: { sampleCount: 10, errorCount: 0, meanResTime: 8, throughput: 4 },
  bad: { sampleCount: 10, errorCount: 5, meanResTime: 2 },
};
const REPORT = "Label,# Samples,Average,Error %,Throughput\n" +
  "good,10,8,0.000%,4\nbad,10,2,50.000%,4\nTOTAL,20,5,25.000%,8\n";
const STATS = "Type,Name,Request Count,Failure Count,Average Response Time,Requests/s,50%\n" +
  ",good,10,0,8,4,8\n,bad,10,5,2,4,N/A\n,Aggregated,20,5,5,8,5\n";

Deno.test("summaries give each name's mean and failures, without their total", () => {
  for (const file of [STATISTICS, REPORT, STATS, STATS.replaceAll("\n", ",note\n")]) {
    const run = read(file);
    assert.deepEqual([run.names, run.failures], [["good"], { bad: "5 of 10 requests failed" }]);
    near(run.measure("good"), 0.008);
    near(run.measure("good", "throughput"), 4);
  }
  assert.deepEqual(read(`${STATS.split("\n")[0]}\n,Aggregated,0,0,0,0,N/A\n`).failures, {
    Aggregated: "no request was made",
  });
  refuses("Timestamp,User Count,Total Average Response Time\n1,2,3\n", /history of a run/);
});

Deno.test("Locust's JSON takes its spread from the histogram, and leaves out untimed requests", () => {
  const entry = {
    method: "GET",
    name: "/",
    num_requests: 4,
    num_none_requests: 1,
    num_failures: 0,
  };
  const times = { total_response_time: 60, response_times: { 30: 1, 10: 1, 20: 1 } };
  const run = read([{ ...entry, ...times }, { ...entry, ...times, name: "/x", num_failures: 4 }]);
  assert.deepEqual(run.measure("GET /").spread, { n: 3, stddev: 0.01 });
  near(run.measure("GET /", "median_time"), 0.02);
  assert.deepEqual(Object.keys(run.failures), ["GET /x"]);
});

Deno.test("older editions leave these files to the readers that they had", () => {
  const toolOf = (text) => detectTool(toolFile(text, 2))?.name;
  for (const file of [page(), exported(), STATISTICS]) assert.equal(toolOf(lines(file)), undefined);
  assert.equal(toolOf(HEADER + request(1)), "csv");
});
