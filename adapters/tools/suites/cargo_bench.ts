/** The text of `cargo bench`, in which libtest's and Criterion's benchmarks may alternate. */
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { readUnit } from "../../../core/measure/units.ts";
import { numbering } from "../timings/lanes.ts";
import { cost, declareMachine, rate } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { BENCH, linesOf, THROUGHPUT, TIME, unstyled, WARMING_UP } from "./cargo_lines.ts";
import { cargoRuns } from "./cargo_runs.ts";

const DEFAULT_SAMPLES = 100;
/** The width of a 95% interval, in standard errors. */
const INTERVAL_WIDTH = 2 * 1.959964;
const CARGO_ERROR =
  /^error: (bench failed|could not compile|\d+ targets? failed)|^process didn't exit successfully/;
const UNFINISHED = "it started, and the log has no result for it";
/** A run that has started, and may have failed before its first result. */
const STARTED = [
  /^running \d+ tests?\r?\n(test |i*\r?$)/m,
  /Finished `?bench`? (profile )?\[/,
  /: Warming up for \d[\d.]{0,9} [mµn]?s/,
];

/** One of Criterion's results. The count of its samples may come before it or after it. */
interface Estimate {
  lane: string;
  unit: string;
  value: number;
  width: number;
  samples?: number;
}

class CargoLog {
  readonly #run: RunBuilder;
  readonly #numbered = numbering();
  readonly #estimates: Estimate[] = [];
  /** The benchmark that has started and has no result yet. */
  #started?: { name: string; samples?: number };
  /** The results seen since libtest's `running N tests`, until its `test result:`. */
  #measured?: number;
  /** Whether a lane is known to have failed, so that the run need not be blamed for it. */
  #blamed = false;
  #panic?: string;
  #previous = "";

  constructor(run: RunBuilder) {
    this.#run = run;
  }

  read(line: string): void {
    if (CARGO_ERROR.test(line)) this.#run.failRun(`cargo reported: ${line.slice(0, 100)}`);
    else if (/^thread 'main' (\(\d+\) )?panicked at/.test(line)) this.#panic = line.slice(0, 100);
    else if (!this.#libtest(line)) this.#criterion(line);
    this.#previous = line;
  }

  finish(): void {
    const run = this.#run;
    if (this.#started === undefined && /^Benchmarking |^test( |$)/.test(this.#previous)) {
      const whole = BENCH.test(this.#previous) || /^test result: |Disabled\)$/.test(this.#previous);
      if (!whole) run.failRun("the log ends as a benchmark starts");
    }
    this.#closeSuite();
    if (this.#panic !== undefined) run.failRun(this.#panic);
    for (const { lane, unit, value, width, samples } of this.#estimates) {
      const n = samples ?? DEFAULT_SAMPLES, stddev = width / INTERVAL_WIDTH * Math.sqrt(n);
      run.add(lane, "time", cost(unit, true), { value, stddev, n });
      run.field("statistic", "slope or mean", "timing", lane);
      run.remarks.notes.add("The spread is worked out from Criterion's interval, taken to be 95%.");
      if (samples !== undefined) continue;
      run.remarks.notes.add(`Where the log gives no count of samples, it is taken to be ${n}.`);
    }
    declareMachine(run, {});
  }

  #fail(name: string, reason: string): void {
    this.#run.fail(this.#numbered(name), reason);
    this.#blamed = true;
  }

  /** Fails the benchmark that is still open, if one is, and opens `name`. */
  #start(name?: string): void {
    if (this.#started) this.#fail(this.#started.name, UNFINISHED);
    this.#started = name === undefined ? undefined : { name };
  }

  /** Closes the benchmark that is open, and gives its name. */
  #end(): string {
    const { name } = this.#started!;
    this.#started = this.#panic = undefined;
    return name;
  }

  #closeSuite(): void {
    this.#start();
    if (this.#measured === undefined) return;
    this.#run.failRun('the log is cut short: "running" has no "test result" after it');
  }

  #libtest(line: string): boolean {
    if (/^running \d+ tests?$/.test(line)) {
      this.#closeSuite();
      this.#measured = 0;
    } else if (line.startsWith("test result: ")) {
      this.#summary(line);
    } else if (line.endsWith(" --- FAILED")) {
      this.#fail(line.slice(0, -" --- FAILED".length), "it failed");
    } else {
      // Under --quiet, an `i` for each ignored test comes first.
      const [opening, name] = /^[i.]*test (.+?) \.\.\.(?: |$)/.exec(line) ?? [];
      if (name !== undefined) this.#start(name.trimEnd());
      return this.#outcome(line.slice(opening?.length)) || name !== undefined;
    }
    return true;
  }

  #summary(line: string): void {
    const stated = /; (\d+) measured/.exec(line)?.[1], found = this.#measured ?? Number(stated);
    this.#start();
    if (line.includes("FAILED") && !this.#blamed) this.#run.failRun(line);
    if (stated !== undefined && Number(stated) !== found) {
      this.#run.failRun(`libtest measured ${stated}, and the log has results for ${found}`);
    }
    this.#measured = this.#panic = undefined;
  }

  /** What follows `test NAME ...`, on that line or after whatever the benchmark printed. */
  #outcome(text: string): boolean {
    const run = this.#run, bench = BENCH.exec(text);
    if (this.#started === undefined) {
      if (bench) run.failRun(`a result has no name: ${text.slice(0, 100)}`);
      return bench !== null;
    }
    if (bench) this.#median(this.#numbered(this.#end()), bench);
    else if (/^FAILED($| \()/.test(text)) this.#fail(this.#end(), "it failed");
    else if (/^ignored($|, )/.test(text)) run.skip(this.#end(), text);
    else if (text === "ok" && this.#measured !== undefined) run.skip(this.#end(), "not timed");
    else return false;
    return true;
  }

  #median(lane: string, [, median, unit, throughput]: RegExpExecArray): void {
    const run = this.#run, value = Number(median!.replaceAll(",", ""));
    if (this.#measured !== undefined) this.#measured++;
    run.add(lane, "time", cost(unit!, true), { value });
    if (throughput) run.add(lane, "throughput", rate("MB/s"), { value: Number(throughput) });
    run.field("statistic", "median", "timing", lane);
    run.remarks.notes.add("(+/- …) comes with no count, so each time is a single value.");
    if (value > 0) return;
    run.remarks.warnings.add(
      "A time of 0 measures nothing: the benchmark never called iter, or was optimised away.",
    );
  }

  #criterion(line: string): void {
    const run = this.#run, last = this.#estimates.at(-1);
    let found: RegExpExecArray | null;
    if ((found = WARMING_UP.exec(line))) this.#start(found[1]);
    else if ((found = /^Benchmarking .+: Collecting (\d+) samples in /.exec(line))) {
      if (this.#started) this.#started.samples = Number(found[1]);
    } else if ((found = /^Benchmarking (.+): Complete \(Analysis Disabled\)$/.exec(line))) {
      this.#started = undefined;
      run.skip(found[1]!, "profiled, not timed");
    } else if ((found = TIME.exec(line))) this.#estimate(line.slice(0, found.index).trim(), found);
    else if (last && (found = THROUGHPUT.exec(line)) && TIME.test(this.#previous)) {
      const unit = found[4]!, [, prefix] = /^([KMG]?)elem\/s$/.exec(unit) ?? [];
      const value = Number(found[3]) * 1000 ** (prefix ? "KMG".indexOf(prefix) + 1 : 0);
      run.add(last.lane, "throughput", rate(prefix === undefined ? unit : "elem/s"), { value });
    } else if (last && (found = /^Found \d+ outliers among (\d+) measurements/.exec(line))) {
      last.samples ??= Number(found[1]);
    } else if (/(^|\s)time: {3}\[[^%]{0,80}$/.test(line) && !/\[[-+−]/.test(line)) {
      run.failRun(`a result is cut short or damaged: ${line.slice(0, 100)}`);
    }
  }

  /** A long name stands on the line before its result. */
  #estimate(written: string, found: RegExpExecArray): void {
    const name = written || this.#previous, started = this.#started;
    // The benchmark's own output may stand before its name.
    const own = started !== undefined && (written === "" || name.endsWith(started.name));
    if (!own) this.#start(name);
    const [low, value, high] = [1, 3, 5].map((at) => {
      const { times, per } = readUnit(found[at + 1]!), middle = readUnit(found[4]!);
      return Number(found[at]) * (times * middle.per / (per * middle.times));
    }) as [number, number, number];
    this.#estimates.push({
      lane: this.#numbered(this.#end()),
      unit: found[4]!,
      value,
      width: high - low,
      samples: own ? started.samples : undefined,
    });
  }
}

export const cargoBench: Tool = {
  name: "cargo-bench",
  since: 2,
  splitRuns: cargoRuns,
  detect({ text, values }) {
    const plain = values.length === 0 ? unstyled(text) : "";
    return [BENCH, TIME, ...STARTED].some((sign) => sign.test(plain));
  },
  read({ text }, run) {
    const log = new CargoLog(run);
    for (const line of linesOf(text)) log.read(line);
    log.finish();
  },
};
