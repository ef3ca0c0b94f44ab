/** What to tell someone whose file no tool reads, going by what it seems to be. */
import { NEWEST } from "../../core/edition.ts";
import { attempt } from "../../core/refusal.ts";
import type { Remedy } from "../../core/remedy.ts";
import { jsonAmongLogs } from "./parse.ts";
import { unstyled } from "./suites/cargo_lines.ts";

interface Advice {
  what: string;
  remedy: string | Remedy;
}

/** For each kind of file, a pattern that shows it, and what to do instead. The first match wins. */
type Signs = Record<string, [sign: RegExp, remedy: string | Remedy]>;

const GIVE_RESULTS = "Give the file that the benchmark tool wrote, or its numbers as CSV.";
const UNPACK = "Unpack it, and give the file or the folder in it.";
const VITEST = "--reporter=json --outputFile=FILE, or --outputJson FILE before version 5";
const AS_CSV = "Save the sheet or the table as CSV, and give that file.";

/** First bytes, as Windows-1252 reads them. */
const BINARY: Signs = {
  "a picture": [/^(‰PNG|ÿØÿ|GIF8[79]a|RIFF.{4}WEBP)/s, GIVE_RESULTS],
  "a PDF": [/^%PDF-/, GIVE_RESULTS],
  "a spreadsheet": [
    /^PK.{2}.*?xl\/(workbook|worksheets|_rels)|^PK.{2}.*?opendocument\.spreadsheet|^ÐÏ.à¡±/s,
    AS_CSV,
  ],
  "an archive or a compressed file": [
    // deno-lint-ignore no-control-regex
    /^(PK\x03\x04|\x1f‹|\(µ\/ý|ý7zXZ|BZh\d1AY|7z¼¯|.{257}ustar[\0 ])/s,
    UNPACK,
  ],
  "a Parquet or Arrow table": [/^(PAR1|ARROW1)/, AS_CSV],
  "an SQLite database": [/^SQLite format 3/, AS_CSV],
  "a program": [/^(\x7fELF|Ïúíþ|MZ.\0)/s, "Run it, and give the results that it writes."],
};

const TEXT: Signs = {
  "a table's header with no rows": [
    /^(?=.{0,999}(time|mean|acc|loss|latency|_ms))\p{L}[\p{L}\w ()%@/.-]{0,40}([,;\t]\p{L}[\p{L}\w()%@/.-][\p{L}\w ()%@/.-]{0,40}){1,99}\s*$/iu,
    "Check that the run which writes it finished.",
  ],
  "a Git LFS pointer": [/^version https:\/\/git-lfs/, "Run git lfs pull, and give the file again."],
  "JMH's console output": [
    /^# JMH version: |^Benchmark {1,200}(\(\w{1,80}\) {1,200}){0,20}Mode +Cnt +Score/m,
    "Run JMH with -rf json, and give that file.",
  ],
  "hyperfine's console output or Markdown": [
    /^ {0,9}Time \((mean ± σ|abs ≡)\):|^\| Command \| Mean \[/m,
    "Run hyperfine with --export-json FILE, and give that file.",
  ],
  "pytest-benchmark's console output": [
    /- benchmark( '.{1,200}')?: \d+ tests -|^Name \(time in \w{1,2}\) /m,
    "Run pytest with --benchmark-json FILE, and give that file.",
  ],
  "Google Benchmark's console output": [
    /^Benchmark +Time +CPU +Iterations|^Run on \(\d+ X [\d.]+ MHz CPU/m,
    "Run it with --benchmark_out=FILE --benchmark_out_format=json, and give that file.",
  ],
  "lm-evaluation-harness's table": [
    /^\| *(Tasks?|Groups) *\| *Version *\|/m,
    "Run lm_eval with --output_path FOLDER, and give the results_….json in it.",
  ],
  "BenchmarkDotNet's Markdown or console output": [
    /^BenchmarkDotNet[ =]v\d|^\/\/ \* Summary \*|^\/\/ \*+ BenchmarkRunner|^\| *Method *\|.{0,999}\| *Mean *\|/m,
    "Run it with --exporters json, and give the JSON in BenchmarkDotNet.Artifacts/results.",
  ],
  "benchstat's summary": [
    /│ {1,200}(sec|B|allocs)\/op |^name +(old )?time\/op/m,
    "Give the two outputs of go test -bench that benchstat was given.",
  ],
  "vitest's console output": [
    /^ {0,20}name +hz +min +max +mean /m,
    `Run vitest bench with ${VITEST}, and give that file.`,
  ],
  "pyperf's console output": [
    /Mean \+- std dev: /,
    "Run it with -o FILE.json, and give that file.",
  ],
  "deno bench's console output": [
    /^\|? ?benchmark +(\| )?time(\/iter)? \(avg\)/m,
    "Run deno bench --json > FILE, and give that file.",
  ],
  "llama-bench's table": [
    /^\| model +\| +size \| +params \|/m,
    "Run llama-bench with -o json, and give that output.",
  ],
  "vLLM's console output": [
    /= Serving Benchmark Result =/,
    "Run the benchmark with --save-result, and give that file.",
  ],
  "k6's console output": [
    /^[ ✓✗]{0,20}(http_req|iteration)_duration\.{2,80}: /m,
    "Run k6 with --summary-export FILE, and give that file.",
  ],
  "JMeter's console output": [
    /^summary [+=] +\d+ in +[\d:.]+s? = /m,
    "Run JMeter with -l FILE.jtl, and give that file.",
  ],
  "JMeter's log as XML": [
    /^\s*(?=<).{0,999}?<testResults[\s>]/s,
    "Run JMeter with -Jjmeter.save.saveservice.output_format=csv, and give that log.",
  ],
  "Locust's console output": [
    /^ ?(Type +)?Name +# reqs +# fails/m,
    "Run Locust with --json > FILE, and give that file.",
  ],
  "asv's console output": [
    /^\[ {0,2}\d+\.\d\d%\] ··/m,
    "Give the file of each commit, which is in .asv/results/MACHINE.",
  ],
  "Lighthouse's HTML report": [
    /^\s*(?=<).{0,4000}?<title>Lighthouse Report</s,
    "Run Lighthouse with --output json, and give that file.",
  ],
  "the log of a build that failed": [
    /^error: could not compile |^FAIL\s+\S+ \[(build|setup) failed\]/m,
    "Mend the build, and run the benchmarks again.",
  ],
  "github-action-benchmark's history": [
    /^window\.BENCHMARK_DATA = |^\{\s*"lastUpdate":/,
    'Save the "benches" array of each of the two runs as a file of its own.',
  ],
  "libtest's JSON events": [
    /^\{\s*"type": "suite", "event"/m,
    "Run cargo bench without --format json, and give its text.",
  ],
  "cargo-criterion's messages": [
    /^\{"reason":"(benchmark|group)-complete"/m,
    "Run cargo bench, and give target/criterion or the console text.",
  ],
  "one file of a Criterion benchmark": [
    /^\{\s*("sampling_mode":|"group_id":|"mean":\s*\{\s*"confidence_interval")/,
    { do: "give folder", which: "the folder that it is in, or all of target/criterion" },
  ],
  "a test report of vitest or Jest": [
    /^\{\s*"numTotalTestSuites":/,
    `It holds no benchmark. Run vitest bench with ${VITEST}, and give that file.`,
  ],
  "a TREC run or its judgements": [
    /^\S{1,200}[ \t]+Q0[ \t]+\S{1,200}[ \t]+\d+[ \t]+-?\d/,
    "Run trec_eval -q QRELS RUN, and give its output.",
  ],
  "a JUnit XML report": [
    /^\s*(?=<).{0,999}?<testsuites?[\s>]/s,
    `It says which tests passed, and holds no benchmark. ${GIVE_RESULTS}`,
  ],
  "an HTML page": [
    /^\s*(?=<).{0,999}?<(!doctype html|html|head|body|table)[\s>]/is,
    `If it was downloaded, fetch the raw file and not the page about it. ${GIVE_RESULTS}`,
  ],
  "a picture": [/^\s*(?=<).{0,999}?<svg[\s>]/s, GIVE_RESULTS],
  "XML": [/^\s*<\?xml/, "Have the tool write JSON or CSV, and give that file."],
  "the log of a Python program that failed": [
    /^Traceback \(most recent call last\):/m,
    "Mend the error, and run it again.",
  ],
};

/** For each tool, a key that only it writes, and how to keep other output out of its JSON. */
const JSON_OF: Signs = {
  "hyperfine": [
    /"results":\s*\[\s*\{\s*"command":|"schema_version":\s*\d+,\s*"(primary_metric|results)"/,
    "--export-json FILE",
  ],
  "pytest-benchmark": [/"machine_info":\s*\{/, "--benchmark-json FILE"],
  "Google Benchmark": [/"(num_cpus|mhz_per_cpu|real_time)":/, "--benchmark_out=FILE"],
  "JMH": [/"(jmhVersion|primaryMetric)" ?:/, "-rf json -rff FILE"],
  "deno bench": [/"runtime":\s*"Deno\//, "--json, and benchmarks that print nothing"],
  "llama-bench": [/"(build_commit|avg_ts)":/, "-o json, and standard error kept apart"],
  "vLLM": [/"(request_throughput|num_prompts)":/, "--save-result"],
  "BenchmarkDotNet": [/"HostEnvironmentInfo":/, "--exporters json"],
  "vitest": [/"filepath":\s*"[^"]{0,999}",\s*"groups":/, "--outputJson FILE"],
  "pyperf": [/"(warmups|perf_version|calibrate_loops)":/, "-o FILE"],
  "Lighthouse": [/"lighthouseVersion":/, "--output json --output-path FILE"],
  "k6": [/"(root_group|http_req_duration|k6Version)":/, "--summary-export FILE"],
  "asv": [/"result_columns":/, "asv run"],
  "JMeter": [/"meanResTime" ?:/, "-e -o FOLDER"],
  "Locust": [/"num_none_requests":/, "--json-file NAME"],
  "Inspect": [/"eval":\s*\{\s*"(eval_set_id|eval_id|run_id)":/, "--log-format json"],
  "promptfoo": [/"evalId":/, "-o FILE.json"],
  "MTEB": [/"(mteb_version|mteb_dataset_name)":/, "an output folder"],
  "lm-evaluation-harness": [/"\w{1,80}(,none|_stderr)":/, "--output_path FOLDER"],
};

/** Whether the text ends inside an object or an array. */
function isUnclosed(text: string): boolean {
  let depth = 0, quoted = false;
  for (let at = 0; at < text.length; at++) {
    const unit = text[at]!;
    if (unit === "\n") quoted = false;
    else if (unit === '"') quoted = !quoted;
    else if (quoted) at += unit === "\\" ? 1 : 0;
    else if ("[{".includes(unit)) depth++;
    else if ("]}".includes(unit)) depth--;
  }
  return depth > 0;
}

function recognise(signs: Signs, text: string): Advice | undefined {
  for (const [what, [sign, remedy]] of Object.entries(signs)) {
    if (sign.test(text)) return { what, remedy };
  }
}

function damagedJson(text: string, opening: string): Advice | undefined {
  const tool = recognise(JSON_OF, opening);
  // Our own documents may quote a tool's keys, but the tool did not damage them.
  const isOurs = /"(self_hash|chain_hash|prev_hash|native_schema)"|"crosscheck\./.test(opening);
  if (tool === undefined || isOurs) return undefined;
  if (!("valid" in attempt(() => jsonAmongLogs(text, NEWEST)))) return undefined;
  const [damage, remedy] = isUnclosed(text)
    ? ["cut short", "The run was stopped, or the copy is partial. Run it again."]
    : ["damaged or with output printed into it", `Run it again with ${tool.remedy}.`];
  return { what: `${tool.what}'s JSON, ${damage}`, remedy };
}

export function adviceFor(text: string): Advice | undefined {
  const opening = text.slice(0, 65_536), plain = unstyled(opening);
  return recognise(BINARY, opening) ?? damagedJson(text, opening) ?? recognise(TEXT, plain);
}
