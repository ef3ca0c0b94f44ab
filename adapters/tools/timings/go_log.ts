/** Follows the output of `go test -bench` line by line, through its packages, logs and failures. */
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { attempt, Refusal } from "../../../core/refusal.ts";
import { afterPrinting, isResult, readResult, RERUN, splitName } from "./go_lines.ts";
import { append, distinct } from "./lanes.ts";
import type { Conditions } from "./vocabulary.ts";

export interface GoBenchmark {
  /** The line of its first result. */
  line: number;
  machine: Conditions;
  /** By unit. */
  samples: Map<string, number[]>;
}

const FIELDS = new Map([["goos", "os"], ["goarch", "arch"], ["cpu", "cpu"]]);

/** The numbers of a result, separated from their name by what the benchmark printed. */
const BARE_RESULT = /^\d+\s+[\d.]+\s+\S+\/\S/;
/** What Go prints for a benchmark that skipped itself after its trial iteration. */
const LATE_SKIP = /^0\s+NaN ns\/op/;
/** The remains of a result, in a line that cannot be read as one. */
const DAMAGED_RESULT = /\d\s+[\d.]+\s+ns\/op/;

export class GoLog {
  readonly benchmarks: Map<string, GoBenchmark> = new NameMap();
  /** What `Unit` lines say is better. */
  readonly directions: Map<string, "higher" | "lower"> = new NameMap();
  /** Every value of each configuration line that is the user's own. */
  readonly declared: Map<string, string[]> = new NameMap();
  readonly #run: RunBuilder;
  readonly #settings = new NameMap<string>();
  #changed: { key: string; line: number } | undefined;
  #machine: Conditions = {};
  #package: string | undefined;
  /** A benchmark that has started and has no result yet. `-v` announces some that never get one. */
  #open: { name: string; line: number; announced: boolean } | undefined;
  /** Failures and skips, kept until their package is known. Go names it only before a result. */
  #outcomes: { name?: string; failure?: string }[] = [];
  readonly #skipped: string[] = [];
  /** Whether Go's header has come, and its closing PASS or FAIL has not. */
  #running = false;
  #hasResults = false;
  /** A name on its own is a line cut short, unless the file shows that it was made with `-v`. */
  #stray: string | undefined;
  #verbose = false;
  #failed = false;
  #saidFail = false;

  constructor(run: RunBuilder) {
    this.#run = run;
  }

  /** `cut` says that no line end follows. */
  read(raw: string, line: number, cut: boolean): void {
    const text = raw.trim();
    const [name, rest] = splitName(text) ?? [];
    if (name !== undefined && rest !== undefined) {
      this.#close(name);
      this.#open = { name, line, announced: rest === "" && !raw.endsWith("\t") };
      if (this.#printedResult(rest, line, cut)) return;
      if (isResult(rest)) this.#result(rest, line, cut);
      else this.#event(rest);
      return;
    }
    const logged = /^\S+\.go:\d+: /.test(text);
    if (!logged && this.#printedResult(text, line, cut)) return;
    if (this.#open !== undefined && BARE_RESULT.test(text)) this.#result(text, line, cut);
    else if (DAMAGED_RESULT.test(text) && !logged) {
      this.#unreadable(`line ${line}: a result is mixed with other text, or has no name`);
    } else if (!this.#event(text)) this.#setting(text, line);
  }

  /** Takes a result in Go's exact layout, whatever the benchmark printed before it. */
  #printedResult(text: string, line: number, cut: boolean): boolean {
    if (this.#run.edition < 2 || !this.#isWaiting()) return false;
    const result = afterPrinting(text);
    if (LATE_SKIP.test(result)) {
      this.#outcomes.push({ name: this.#open!.name });
      this.#open = undefined;
    } else if (result !== text) this.#result(result, line, cut);
    else return false;
    return true;
  }

  /** Fails the open benchmark, or else the package. Edition 1 refuses the whole file. */
  #unreadable(failure: string): void {
    if (this.#run.edition < 2) throw new Refusal(failure, RERUN);
    this.#outcomes.push({ name: this.#open?.name, failure });
    this.#open = undefined;
  }

  #stop(): void {
    if (this.#running) {
      this.#run.since(2)?.failRun("the log stops with no PASS or FAIL, so it was cut short");
    }
  }

  finish(): void {
    if (this.#open !== undefined) this.#open.announced = false;
    this.#close();
    if (this.#stray !== undefined && !this.#verbose) this.#unreadable(this.#stray);
    const explained = this.#failed || this.#outcomes.some(({ failure }) => failure !== undefined);
    if (this.#saidFail && !explained) this.#outcomes.push({ failure: "go test reported FAIL" });
    this.#settle(this.#package);
    this.#stop();
    for (const lane of this.#run.edition >= 2 ? distinct(this.#skipped) : this.#skipped) {
      if (this.#run.edition >= 2 && this.benchmarks.has(lane)) {
        this.#run.fail(lane, "some of its repetitions were skipped");
      } else this.#run.skip(lane, "skipped");
    }
  }

  #isWaiting(): boolean {
    return this.#open?.announced === false;
  }

  /** Ends the open benchmark, because `next` starts or the package ends. */
  #close(next = ""): void {
    if (this.#open === undefined) return;
    const { name, line, announced } = this.#open;
    const problem = `line ${line}: ${JSON.stringify(name)} has no readable result`;
    if (!announced) return this.#unreadable(problem);
    if (next.startsWith(name) && /^(-\d+$|\/|$)/.test(next.slice(name.length))) {
      this.#verbose = true;
    } else {
      this.#stray ??= problem;
      this.#outcomes.push({ name });
    }
    this.#open = undefined;
  }

  #result(text: string, line: number, cut: boolean): void {
    const values = attempt(() => readResult(text, line, cut));
    if ("valid" in values) return this.#unreadable(values.reason);
    const lane = qualified(this.#package, this.#open!.name), machine = this.#machine;
    const benchmark = this.benchmarks.get(lane) ?? { line, machine, samples: new NameMap() };
    this.benchmarks.set(lane, benchmark);
    [this.#open, this.#hasResults] = [undefined, true];
    const clash = (what: string): Refusal =>
      new Refusal(
        `line ${line}: ${JSON.stringify(lane)} ${what} on line ${benchmark.line}`,
        "Keep one run in each file.",
      );
    for (const field of FIELDS.values()) {
      if (benchmark.machine[field] !== machine[field]) throw clash(`had another ${field}`);
    }
    if (line > benchmark.line && benchmark.samples.has("ns/op") !== values.has("ns/op")) {
      const refusal = clash(values.has("ns/op") ? "had no ns/op" : "has no ns/op, but had it");
      if (this.#run.edition < 2) throw refusal;
      return this.#run.fail(lane, refusal.message);
    }
    if (this.#changed !== undefined && this.#changed.line > benchmark.line) {
      this.#run.remarks.warnings.add(
        `Results under different "${this.#changed.key}:" lines are taken as samples of one benchmark.`,
      );
    }
    for (const [unit, value] of values) append(benchmark.samples, unit, value);
  }

  /** Takes a line that tells how a benchmark or a package ended, if it is one. */
  #event(text: string): boolean {
    let match: RegExpExecArray | null;
    if ((match = /^--- (FAIL|SKIP): (\S+)/.exec(text))) {
      const name = match[2]!, failure = match[1] === "FAIL" ? "go test reported FAIL" : undefined;
      if (failure !== undefined || name.startsWith("Benchmark")) {
        this.#outcomes.push({ name, failure });
      }
      this.#open = undefined;
    } else if (/^(panic: |fatal error: |signal: |SIG[A-Z]+: |\*\*\* Test killed)/.test(text)) {
      this.#outcomes.push({ name: this.#open?.name, failure: text.slice(0, 200) });
      [this.#open, this.#running] = [undefined, false];
    } else if ((match = /^(ok|FAIL)\s+(\S+)\s+(\d[\d.]*s|\(cached\)|\[.*\])/.exec(text))) {
      const [, verdict, name, detail] = match;
      if (verdict === "FAIL" && !this.#outcomes.some(({ failure }) => failure !== undefined)) {
        const failure = detail!.startsWith("[") ? detail!.slice(1, -1) : "go test reported FAIL";
        this.#outcomes.push({ name: this.#open?.name, failure });
        this.#open = undefined;
      }
      // With no PASS before it, the benchmark that was announced last ended the process.
      if (this.#running && this.#open !== undefined) this.#open.announced = false;
      this.#close();
      this.#settle(name);
      [this.#package, this.#running] = [undefined, false];
    } else if (text === "PASS") {
      this.#close();
      this.#running = false;
    } else if (/^FAIL(\s|$)|^exit status [1-9]/.test(text)) {
      [this.#saidFail, this.#running] = [true, false];
    } else return false;
    return true;
  }

  #setting(text: string, line: number): void {
    const [, unit, better] = /^Unit\s+(\S+)\s(?:.*\s)?better=(higher|lower)\b/.exec(text) ?? [];
    if (unit !== undefined) this.directions.set(unit, better as "higher" | "lower");
    const [, key, rest] = /^([a-z][^\sA-Z:]*):(\s.*|)$/.exec(text) ?? [], value = rest?.trim();
    if (key === "goos" && this.#run.edition >= 2) {
      // Another run starts, so nothing more will come of the one before.
      if (this.#isWaiting()) this.#close();
      if (this.#hasResults) this.#stop();
      [this.#running, this.#hasResults] = [true, false];
    }
    if (key === undefined || this.#isWaiting()) return;
    if (key === "pkg") {
      if (this.#package !== undefined) this.#settle(this.#package);
      this.#package = value || undefined;
    } else if (FIELDS.has(key)) this.#machine = { ...this.#machine, [FIELDS.get(key)!]: value };
    else {
      if ((this.#settings.get(key) ?? value) !== value) this.#changed = { key, line };
      // The go command reports its downloads in the same form.
      if (key !== "go" && this.#settings.get(key) !== value) append(this.declared, key, value!);
      this.#settings.set(key, value!);
    }
  }

  #settle(packageName: string | undefined): void {
    for (const { name, failure } of this.#outcomes.splice(0)) {
      const lane = name === undefined ? packageName ?? "go test" : qualified(packageName, name);
      if (failure === undefined) this.#skipped.push(lane);
      else this.#run.fail(lane, failure);
      this.#failed ||= failure !== undefined;
    }
  }
}

function qualified(packageName: string | undefined, name: string): string {
  return packageName === undefined ? name : `${packageName}.${name}`;
}
