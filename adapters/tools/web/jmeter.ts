/** JMeter's log of requests as CSV, its Aggregate Report, and its dashboard's `statistics.json`. */
import { dig, isObject } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { numberOf } from "../scores/shared.ts";
import { orFail } from "../suites/shared.ts";
import { append } from "../timings/lanes.ts";
import { amount, count, onlyDocument } from "../timings/values.ts";
import { declareMachine } from "../timings/vocabulary.ts";
import type { Tool, ToolFile } from "../tool.ts";
import {
  countIn,
  decimal,
  findHeader,
  type RequestHeader,
  requestRows,
  whole,
} from "./request_table.ts";
import { addRequests, statisticsOf } from "./requests.ts";

/** How a log begins that was saved without its header. */
const DEFAULT_COLUMNS =
  "timestamp elapsed label responsecode responsemessage threadname datatype success".split(" ");
/** A table with any other heading is someone's own. */
const REPORT_HEADING =
  /^(label|# samples|average|median|\d+% line|min|max|error %|throughput|std\. dev\.|avg\. bytes|(\w+ )?kb\/sec)$/;
/** Some thread groups start threads as they need them, so their count varies a little. */
const THREAD_SLACK = 0.1;

function isHeaderless(cells: string[]): boolean {
  return /^\d{13},\d+,.*,(text|bin)?,(true|false)$/.test(cells.slice(0, 8).join()) &&
    /-\d+$/.test(cells[5] ?? "");
}

function isLog(cells: string[]): boolean {
  const own = ["timestamp", "responsecode", "threadname"];
  return cells.includes("elapsed") && cells.includes("label") &&
    own.some((name) => cells.includes(name));
}

function isReport(cells: string[]): boolean {
  return ["label", "# samples", "average", "error %"].every((name) => cells.includes(name)) &&
    cells.every((name) => REPORT_HEADING.test(name));
}

function isStatistics({ values: [first] }: ToolFile): boolean {
  const row = isObject(first) ? Object.values(first)[0] : undefined;
  return dig(row, "sampleCount") !== undefined && dig(row, "meanResTime") !== undefined;
}

function readLog(file: ToolFile, run: RunBuilder, header: RequestHeader): void {
  if (!header.headings.includes("success")) {
    throw new Refusal(
      "the log does not say which requests failed",
      "Run JMeter with -Jjmeter.save.saveservice.successful=true.",
    );
  }
  // A request that failed has no time.
  const byLabel = new NameMap<(number | undefined)[]>();
  const threads = new NameMap<true>();
  for (const [cells, line] of requestRows(file, run, header)) {
    const label = cells("label") || "(no label)";
    const success = cells("success").toLowerCase();
    if (success !== "true" && success !== "false") {
      run.fail(label, `line ${line}: success is neither true nor false`);
    }
    if (Number(cells("samplecount")) > 1) {
      run.fail(label, `line ${line} sums several requests: use a mode other than Statistical`);
    }
    append(byLabel, label, success === "true" ? whole(cells("elapsed")) : undefined);
    if (cells("threadname") !== "") threads.set(cells("threadname"), true);
  }
  for (const [label, all] of byLabel) {
    const samples = all.filter((time) => time !== undefined);
    addRequests(run, label, {
      counts: [all.length - samples.length, all.length],
      time: { samples },
      statistics: statisticsOf(samples),
    });
  }
  if (threads.size > 0) run.amount("threads", threads.size, THREAD_SLACK, "timing");
}

function readReport(file: ToolFile, run: RunBuilder, header: RequestHeader): void {
  for (const [cells, line] of requestRows(file, run, header)) {
    const lane = cells("label");
    const number = (heading: string): number => decimal(cells(heading));
    if (lane === "TOTAL") continue;
    orFail(run, lane, () => {
      const total = countIn(cells("# samples"), `line ${line}: # Samples`);
      const [written = "", sign] = cells("error %").split("%");
      const share = decimal(written.trim()) / (sign === undefined ? 1 : 100);
      if (!(share >= 0)) throw new Refusal(`line ${line}: Error % is not a share`);
      const value = number("average");
      const stddev = number("std. dev.");
      addRequests(run, lane, {
        // The share is rounded, and must not be rounded on to no failure at all.
        counts: [Math.max(Math.sign(share), Math.round(share * total)), total],
        time: stddev >= 0 ? { value, stddev, n: total } : value,
        statistics: {
          min: number("min"),
          median: number("median"),
          ...Object.fromEntries([90, 95, 99].map((p) => [`p${p}`, number(`${p}% line`)])),
          max: number("max"),
        },
        perSecond: number("throughput"),
      });
    });
  }
}

function readStatistics(file: ToolFile, run: RunBuilder): void {
  const rows = Object.entries(onlyDocument(file));
  for (const [lane, row] of rows) {
    // The total moves with the mix of requests, which a script may draw at random.
    if (lane === "Total" && rows.length > 1) continue;
    const time = (name: string): number => numberOf(dig(row, `${name}ResTime`));
    orFail(run, lane, () =>
      addRequests(run, lane, {
        counts: [
          count(dig(row, "errorCount"), "errorCount"),
          count(dig(row, "sampleCount"), "sampleCount"),
        ],
        time: amount(dig(row, "meanResTime"), "meanResTime"),
        // Which percentiles pct1 to pct3 are is a setting that the file does not record.
        statistics: Object.fromEntries(
          ["min", "median", "pct1", "pct2", "pct3", "max"].map((name) => [name, time(name)]),
        ),
        perSecond: numberOf(dig(row, "throughput")),
      }));
  }
}

export const jmeter: Tool = {
  name: "jmeter",
  since: 3,
  documentPerRun: true,
  detect: (file) =>
    isStatistics(file) ||
    findHeader(file, (cells) => isLog(cells) || isHeaderless(cells) || isReport(cells)) !==
      undefined,
  read(file, run) {
    const report = findHeader(file, isReport);
    const log = findHeader(file, isLog);
    if (isStatistics(file)) readStatistics(file, run);
    else if (report !== undefined) readReport(file, run, report);
    else {readLog(
        file,
        run,
        log ?? { ...findHeader(file, isHeaderless)!, headings: DEFAULT_COLUMNS },
      );}
    declareMachine(run, {});
  },
};
