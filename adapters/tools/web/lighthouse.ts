/** Lighthouse's JSON report, alone or as PageSpeed Insights and its Node API wrap it. */
import { dig, isNumber, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { asObject, asText } from "../../../core/shape.ts";
import { clipped } from "../../../core/wording.ts";
import { settingsOf } from "../scores/settings.ts";
import { numberOf, textOf } from "../scores/shared.ts";
import { onlyDocument } from "../timings/values.ts";
import { cost, declareMachine } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";

/** The audits that measure the page, with their units. Most others estimate a saving. */
const AUDITS = new Map([
  ["largest-contentful-paint", "ms"],
  ["first-contentful-paint", "ms"],
  ["speed-index", "ms"],
  ["total-blocking-time", "ms"],
  ["interaction-to-next-paint", "ms"],
  ["interactive", "ms"],
  ["max-potential-fid", "ms"],
  ["server-response-time", "ms"],
  ["mainthread-work-breakdown", "ms"],
  ["bootup-time", "ms"],
  ["cumulative-layout-shift", ""],
  ["total-byte-weight", "B"],
]);
/**
 * Blocking time and layout shift can vary tenfold between loads of one page. They count through the
 * performance score, which weighs them by how much a visitor would notice.
 */
const HEADLINE = /^(largest-contentful-paint|total-byte-weight)$/;
/** Lighthouse's measure of the machine's speed is rough, so only a factor of two counts. */
const SPEED_SLACK = 0.5;

function reportIn(file: Json | undefined): Json | undefined {
  return dig(file, "lighthouseResult") ?? dig(file, "lhr") ?? file;
}

/** A URL without its scheme, host and fragment. */
function pathOf(url: string): string {
  return url.replace(/^[\w+.-]+:\/\/[^/?#]*/, "").split("#", 1)[0] || "/";
}

function failureOf(report: JsonObject, warnings: string[]): string | undefined {
  const code = textOf(dig(report, "runtimeError", "code"));
  if (isObject(report.runtimeError) && code !== "NO_ERROR") {
    return `Lighthouse reported ${code ?? "an error"}`;
  }
  // Warnings are translated, but the ids of the messages are not.
  const ids = dig(report, "i18n", "icuMessagePaths");
  const messages = [...warnings, ...Object.keys(isObject(ids) ? ids : {})];
  return messages.some((text) => /loaded too slowly|\| warningTimeout$/.test(text))
    ? "the page did not finish loading in time"
    : undefined;
}

function addScores(run: RunBuilder, lane: string, report: JsonObject): void {
  for (const [id, unit] of AUDITS) {
    const audit = dig(report, "audits", id);
    const mode = dig(audit, "scoreDisplayMode");
    if (audit === undefined || mode === "notApplicable") continue;
    const value = dig(audit, "numericValue") ?? dig(audit, "rawValue");
    const observed = isNumber(value) && mode !== "error"
      ? { value: numberOf(value) }
      : { failure: clipped(textOf(dig(audit, "errorMessage")) ?? "it has no value", 200) };
    run.add(lane, id, cost(unit, HEADLINE.test(id)), observed);
  }
  for (const [id, category] of Object.entries(asObject(report.categories ?? {}, "categories"))) {
    const score = dig(category, "score");
    const observed = isNumber(score)
      ? { value: numberOf(score) }
      : { failure: "it has no score, so one of its audits failed to run" };
    // The performance score is made of timings, and is as noisy as they are.
    const kind = id === "performance" ? "timing" : "score";
    run.add(lane, id, { kind, better: "higher" }, observed);
  }
}

function declareConditions(run: RunBuilder, lane: string, report: JsonObject): void {
  const setting = (key: string): Json | undefined => dig(report, "configSettings", key);
  const formFactor = textOf(setting("formFactor") ?? setting("emulatedFormFactor"));
  run.field("form_factor", formFactor, "all", lane);
  run.field("gather_mode", textOf(report.gatherMode), "all", lane);
  // A major version changes what is audited, and how it is weighed.
  run.field("lighthouse_version", textOf(report.lighthouseVersion)?.split(".")[0], "all", lane);
  run.field("throttling_method", textOf(setting("throttlingMethod")), "timing", lane);
  for (const [field, key] of [["throttling", "throttling"], ["screen", "screenEmulation"]]) {
    const group = setting(key!);
    for (const [name, value] of Object.entries(isObject(group) ? group : {})) {
      run.field(`${field}.${name}`, settingsOf(value), "timing", lane);
    }
  }
  run.field("warm_cache", settingsOf(setting("disableStorageReset")), "timing", lane);
  run.field("blocked_urls", settingsOf(setting("blockedUrlPatterns")), "timing", lane);
  const speed = numberOf(dig(report, "environment", "benchmarkIndex"));
  if (speed > 0) run.amount("benchmark_index", speed, SPEED_SLACK, "timing", lane);
  run.declare(
    "chrome",
    textOf(dig(report, "environment", "hostUserAgent"))?.match(/Chrome\/(\d+)/)?.[1],
  );
  declareMachine(run, {});
}

export const lighthouse: Tool = {
  name: "lighthouse",
  since: 3,
  documentPerRun: true,
  detect: ({ values: [first] }) => dig(reportIn(first), "lighthouseVersion") !== undefined,
  read(file, run) {
    const report = asObject(reportIn(onlyDocument(file)), "the report");
    const shown = asText(
      report.finalDisplayedUrl ?? report.finalUrl ?? report.requestedUrl,
      "finalDisplayedUrl",
    );
    // A name and a password may stand before the host.
    const lane = (textOf(report.requestedUrl) ?? shown).replace(/(?<=^\w+:\/\/)[^/?#]*@/, "");
    const warnings = [report.runWarnings ?? []].flat().flatMap((text) => textOf(text) ?? []);
    const failure = failureOf(report, warnings);
    // Two builds are often served from different hosts or ports.
    run.plainName(lane, pathOf(lane));
    if (failure !== undefined) return run.fail(lane, failure);
    for (const text of warnings) run.remarks.warnings.add(`Lighthouse: ${clipped(text, 200)}`);
    addScores(run, lane, report);
    // A redirect to a page for signing in would otherwise pass for a gain.
    run.field("final_path", pathOf(shown).split("?", 1)[0], "all", lane);
    declareConditions(run, lane, report);
  },
};
