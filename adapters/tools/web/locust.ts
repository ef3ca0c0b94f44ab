/** Locust's `NAME_stats.csv`, and the output of `--json` or `--json-file`. */
import type { JsonObject } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asObject, asText } from "../../../core/shape.ts";
import { numberOf } from "../scores/shared.ts";
import { orFail } from "../suites/shared.ts";
import { amount, count, firstRowHas, meanWithSpread, rows, scalar } from "../timings/values.ts";
import { declareMachine } from "../timings/vocabulary.ts";
import type { Tool, ToolFile } from "../tool.ts";
import { countIn, decimal, findHeader, type RequestHeader, requestRows } from "./request_table.ts";
import { addRequests, type RequestSummary } from "./requests.ts";

/** The headings with `#` are from before Locust 1. */
const FAILURES = /^(failure count|# failures)$/;
const HEADING = new RegExp(
  "^(type|method|name|(request|failure) count|# (requests|failures)|average content size" +
    "|(median|average|min|max) response time|(requests|failures|requests failed)/s|[\\d.]+%)$",
);

function isHistory(headings: string[]): boolean {
  return headings.includes("user count") && headings.includes("total average response time");
}

/** Without the count of failures, a table that has other columns too is someone's own. */
function isStats(headings: string[]): boolean {
  if (!headings.includes("name") || !headings.includes("average response time")) return false;
  return headings.some((name) => FAILURES.test(name)) ||
    (headings.includes("50%") && headings.every((name) => HEADING.test(name)));
}

function readStats(file: ToolFile, run: RunBuilder, header: RequestHeader): void {
  const { headings } = header;
  const failures = headings.find((name) => FAILURES.test(name));
  const records = [...requestRows(file, run, header)];
  for (const name of headings.filter((name) => !HEADING.test(name))) {
    run.skip(`the column ${name}`, "it is not one of Locust's");
  }
  if (failures === undefined) {
    run.remarks.warnings.add("The table has no Failure Count, so a failed request would not show.");
  }
  for (const [cells, line] of records) {
    const method = (cells("type") || cells("method")).replace(/^None$/, "");
    const lane = `${method} ${cells("name")}`.trim();
    // The total moves with the mix of tasks, which Locust draws at random.
    if (/^(Aggregated|Total)$/.test(lane) && records.length > 1) continue;
    const time = (name: string): number => decimal(cells(`${name} response time`));
    const percentiles = headings.filter((name) => /^[\d.]+%$/.test(name))
      .map((name) => [`p${name.slice(0, -1)}`, decimal(cells(name))]);
    orFail(run, lane, () =>
      addRequests(run, lane, {
        counts: failures === undefined ? undefined : [
          countIn(cells(failures), `line ${line}: the failures`),
          countIn(cells("request count") || cells("# requests"), `line ${line}: the requests`),
        ],
        time: time("average"),
        statistics: {
          min: time("min"),
          median: time("median"),
          max: time("max"),
          ...Object.fromEntries(percentiles),
        },
        perSecond: decimal(cells("requests/s")),
      }));
  }
}

/** The mean is exact. The spread and the percentiles come from a histogram of rounded times. */
function summaryOf(entry: JsonObject, at: string): RequestSummary {
  const total = count(entry.num_requests, `${at}.num_requests`);
  const n = total - count(entry.num_none_requests ?? 0, `${at}.num_none_requests`);
  const mean = amount(entry.total_response_time, `${at}.total_response_time`) / n;
  const bins = Object.entries(asObject(entry.response_times ?? {}, `${at}.response_times`))
    .map(([time, hits]) => ({ time: Number(time), hits: count(hits, `${at}.response_times`) }))
    .sort((a, b) => a.time - b.time);
  const squares = bins.reduce((sum, { time, hits }) => sum + hits * (time - mean) ** 2, 0);
  const percentile = (percent: number): number | undefined => {
    let seen = 0;
    return bins.find(({ hits }) => (seen += hits) * 100 >= percent * n)?.time;
  };
  return {
    counts: [count(entry.num_failures, `${at}.num_failures`), total],
    time: meanWithSpread(mean, bins.length > 0 ? Math.sqrt(squares / (n - 1)) : undefined, n),
    statistics: {
      min: numberOf(entry.min_response_time),
      median: percentile(50),
      ...Object.fromEntries([90, 95, 99].map((percent) => [`p${percent}`, percentile(percent)])),
      max: numberOf(entry.max_response_time),
    },
    perSecond: total / (numberOf(entry.last_request_timestamp) - numberOf(entry.start_time)),
  };
}

export const locust: Tool = {
  name: "locust",
  since: 3,
  documentPerRun: true,
  detect: (file) =>
    firstRowHas(file, "num_requests", "num_failures", "total_response_time") ||
    findHeader(file, (headings) => isStats(headings) || isHistory(headings)) !== undefined,
  read(file, run) {
    const header = findHeader(file, isStats);
    if (findHeader(file, isHistory) !== undefined) {
      throw new Refusal("it is the history of a run", "Give the NAME_stats.csv beside it.");
    }
    if (header !== undefined) readStats(file, run, header);
    for (const [entry, at] of rows(file)) {
      const lane = `${scalar(entry.method) ?? ""} ${asText(entry.name, `${at}.name`)}`.trim();
      orFail(run, lane, () => addRequests(run, lane, summaryOf(entry, at)));
    }
    declareMachine(run, {});
  },
};
