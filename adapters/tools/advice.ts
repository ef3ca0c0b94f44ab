/** What to tell someone whose file no tool reads, going by what it seems to be. */
import { NEWEST } from "../../core/edition.ts";
import { attempt } from "../../core/refusal.ts";
import type { Remedy } from "../../core/remedy.ts";
import { jsonAmongLogs } from "./parse.ts";
import { unstyled } from "./suites/cargo_lines.ts";

/** A sign in the text, what such a file is, and what to do instead. */
type Advice = [sign: RegExp, what: string, remedy: string | Remedy];

const GIVE_RESULTS = "Give the file that the benchmark tool wrote, or its numbers as CSV.";
const UNPACK = "Unpack it, and give the file or the folder in it.";
const AS_CSV = "Save the sheet or the table as CSV, and give that file.";

/** First bytes, as Windows-1252 reads them. */
const BINARY: Advice[] = [
  [/^(‰PNG|ÿØÿ|GIF8[79]a|RIFF.{4}WEBP)/s, "a picture", GIVE_RESULTS],
  [/^%PDF-/, "a PDF", GIVE_RESULTS],
  [
    /^PK.{2}.*?xl\/(workbook|worksheets|_rels)|^PK.{2}.*?opendocument\.spreadsheet|^ÐÏ.à¡±/s,
    "a spreadsheet",
    AS_CSV,
  ],
  [
    // deno-lint-ignore no-control-regex
    /^(PK\x03\x04|\x1f‹|\(µ\/ý|ý7zXZ|BZh\d1AY|7z¼¯|.{257}ustar[\0 ])/s,
    "an archive or a compressed file",
    UNPACK,
  ],
  [/^(PAR1|ARROW1)/, "a Parquet or Arrow table", AS_CSV],
  [/^SQLite format 3/, "an SQLite database", AS_CSV],
  [/^(\x7fELF|Ïúíþ|MZ.\0)/s, "a program", "Run it, and give the results that it writes."],
];

const TEXT: Advice[] = [
  [
    /^(?=.{0,999}(time|mean|acc|loss|latency|_ms))\p{L}[\p{L}\w ()%@/.-]{0,40}([,;\t]\p{L}[\p{L}\w()%@/.-][\p{L}\w ()%@/.-]{0,40}){1,99}\s*$/iu,
    "a table's header with no rows",
    "Check that the run which writes it finished.",
  ],
  [/^version https:\/\/git-lfs/, "a Git LFS pointer", "Run git lfs pull, and give the file again."],
  [
    /^# JMH version: |^Benchmark {1,200}(\(\w{1,80}\) {1,200}){0,20}Mode +Cnt +Score/m,
    "JMH's console output",
    "Run JMH with -rf json, and give that file.",
  ],
  [
    /^ {0,9}Time \((mean ± σ|abs ≡)\):|^\| Command \| Mean \[/m,
    "hyperfine's console output or Markdown",
    "Run hyperfine with --export-json FILE, and give that file.",
  ],
  [
    /- benchmark( '.{1,200}')?: \d+ tests -|^Name \(time in \w{1,2}\) /m,
    "pytest-benchmark's console output",
    "Run pytest with --benchmark-json FILE, and give that file.",
  ],
  [
    /^Benchmark +Time +CPU +Iterations|^Run on \(\d+ X [\d.]+ MHz CPU/m,
    "Google Benchmark's console output",
    "Run it with --benchmark_out=FILE --benchmark_out_format=json, and give that file.",
  ],
  [
    /^\| *(Tasks?|Groups) *\| *Version *\|/m,
    "lm-evaluation-harness's table",
    "Run lm_eval with --output_path FOLDER, and give the results_….json in it.",
  ],
  [
    /^BenchmarkDotNet[ =]v\d|^\/\/ \* Summary \*|^\/\/ \*+ BenchmarkRunner|^\| *Method *\|.{0,999}\| *Mean *\|/m,
    "BenchmarkDotNet's Markdown or console output",
    "Run it with --exporters json, and give the JSON in BenchmarkDotNet.Artifacts/results.",
  ],
  [
    /│ {1,200}(sec|B|allocs)\/op |^name +(old )?time\/op/m,
    "benchstat's summary",
    "Give the two outputs of go test -bench that benchstat was given.",
  ],
  [
    /^ {0,20}name +hz +min +max +mean /m,
    "vitest's console output",
    "Run vitest bench with --outputJson FILE, and give that file.",
  ],
  [
    /Mean \+- std dev: /,
    "pyperf's console output",
    "Run it with -o FILE.json, and give that file.",
  ],
  [
    /^\|? ?benchmark +(\| )?time(\/iter)? \(avg\)/m,
    "deno bench's console output",
    "Run deno bench --json > FILE, and give that file.",
  ],
  [
    /^\| model +\| +size \| +params \|/m,
    "llama-bench's table",
    "Run llama-bench with -o json, and give that output.",
  ],
  [
    /= Serving Benchmark Result =/,
    "vLLM's console output",
    "Run the benchmark with --save-result, and give that file.",
  ],
  [
    /^error: could not compile |^FAIL\s+\S+ \[(build|setup) failed\]/m,
    "the log of a build that failed",
    "Mend the build, and run the benchmarks again.",
  ],
  [
    /^window\.BENCHMARK_DATA = |^\{\s*"lastUpdate":/,
    "github-action-benchmark's history",
    'Save the "benches" array of each of the two runs as a file of its own.',
  ],
  [
    /^\{\s*"type": "suite", "event"/m,
    "libtest's JSON events",
    "Run cargo bench without --format json, and give its text.",
  ],
  [
    /^\{"reason":"(benchmark|group)-complete"/m,
    "cargo-criterion's messages",
    "Run cargo bench, and give target/criterion or the console text.",
  ],
  [
    /^\{\s*("sampling_mode":|"group_id":|"mean":\s*\{\s*"confidence_interval")/,
    "one file of a Criterion benchmark",
    { do: "give folder", which: "the folder that it is in, or all of target/criterion" },
  ],
  [
    /^\{\s*"numTotalTestSuites":/,
    "a test report of vitest or Jest",
    "Run vitest bench with --outputJson FILE, and give that file.",
  ],
  [
    /^\S{1,200}[ \t]+Q0[ \t]+\S{1,200}[ \t]+\d+[ \t]+-?\d/,
    "a TREC run or its judgements",
    "Run trec_eval -q QRELS RUN, and give its output.",
  ],
  [
    /^\s*(?=<).{0,999}?<testsuites?[\s>]/s,
    "a JUnit XML report",
    `It says which tests passed, and holds no benchmark. ${GIVE_RESULTS}`,
  ],
  [
    /^\s*(?=<).{0,999}?<(!doctype html|html|head|body|table)[\s>]/is,
    "an HTML page",
    `If it was downloaded, fetch the raw file and not the page about it. ${GIVE_RESULTS}`,
  ],
  [/^\s*(?=<).{0,999}?<svg[\s>]/s, "a picture", GIVE_RESULTS],
  [/^\s*<\?xml/, "XML", "Have the tool write JSON or CSV, and give that file."],
  [
    /^Traceback \(most recent call last\):/m,
    "the log of a Python program that failed",
    "Mend the error, and run it again.",
  ],
];

/** A key that only this tool writes, the tool, and how to keep other output out of its JSON. */
const JSON_OF: Advice[] = [
  [
    /"results":\s*\[\s*\{\s*"command":|"schema_version":\s*\d+,\s*"(primary_metric|results)"/,
    "hyperfine",
    "--export-json FILE",
  ],
  [/"machine_info":\s*\{/, "pytest-benchmark", "--benchmark-json FILE"],
  [/"(num_cpus|mhz_per_cpu|real_time)":/, "Google Benchmark", "--benchmark_out=FILE"],
  [/"(jmhVersion|primaryMetric)" ?:/, "JMH", "-rf json -rff FILE"],
  [/"runtime":\s*"Deno\//, "deno bench", "--json, and benchmarks that print nothing"],
  [/"(build_commit|avg_ts)":/, "llama-bench", "-o json, and standard error kept apart"],
  [/"(request_throughput|num_prompts)":/, "vLLM", "--save-result"],
  [/"HostEnvironmentInfo":/, "BenchmarkDotNet", "--exporters json"],
  [/"filepath":\s*"[^"]{0,999}",\s*"groups":/, "vitest", "--outputJson FILE"],
  [/"(warmups|perf_version|calibrate_loops)":/, "pyperf", "-o FILE"],
  [/"(mteb_version|mteb_dataset_name)":/, "MTEB", "an output folder"],
  [/"\w{1,80}(,none|_stderr)":/, "lm-evaluation-harness", "--output_path FOLDER"],
];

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

function damagedJson(text: string, opening: string): Advice | undefined {
  const [sign, tool, option] = JSON_OF.find(([key]) => key.test(opening)) ?? [];
  // Evidence may quote a tool's keys, and its damage is not the tool's doing.
  if (
    sign === undefined ||
    /"(self_hash|chain_hash|prev_hash|native_schema)"|"crosscheck\./.test(opening)
  ) {
    return undefined;
  }
  if (!("valid" in attempt(() => jsonAmongLogs(text, NEWEST)))) return undefined;
  return isUnclosed(text)
    ? [
      sign,
      `${tool}'s JSON, cut short`,
      "The run was stopped, or the copy is partial. Run it again.",
    ]
    : [
      sign,
      `${tool}'s JSON, damaged or with output printed into it`,
      `Run it again with ${option}.`,
    ];
}

export function adviceFor(text: string): { what: string; remedy: string | Remedy } | undefined {
  const opening = text.slice(0, 65_536), plain = unstyled(opening);
  const [, what, remedy] = BINARY.find(([sign]) => sign.test(opening)) ??
    damagedJson(text, opening) ?? TEXT.find(([sign]) => sign.test(plain)) ?? [];
  return what === undefined ? undefined : { what, remedy: remedy! };
}
