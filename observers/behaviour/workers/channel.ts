/** Lines of JSON to and from one child, under limits on time, memory and output. */
import { Buffer } from "node:buffer";
import { MIB } from "../../../core/limits.ts";
import type { Ending, Started } from "../../../host/process.ts";
import { MAX_OUTPUT_BYTES, residentBytes } from "./limits.ts";

/** Why no line came. The child has been ended. */
export type Silence = Ending | { kind: "out of memory" };

export interface Line {
  bytes: Buffer;
  /** What came before the mark. */
  printed: string;
}

/** Waits are counted in ticks, so that a stall of ours is not taken for the child's. */
const TICK_MS = 20;
const TAIL = 4096, NEWLINE = 10;
/** The growth in the second half of a wait that is more than a heap settling, or a stray line. */
const GROWTH = { memory: 8 * MIB, output: 4096 };

export type Resource = keyof typeof GROWTH;

export class Channel {
  /** If set, a line starts after it, and whatever else the child writes is printed output. */
  mark: Buffer | undefined;
  readonly #child: Started;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  readonly #readers: ReadableStreamDefaultReader<Uint8Array>[];
  readonly #clock: ReturnType<typeof setInterval>;
  readonly #errors: Promise<void>;
  /** What the child held at each tick of the latest wait. */
  #held: Record<Resource, number>[] = [];
  #pending: Buffer = Buffer.alloc(0);
  #stderr = "";
  #left = Infinity;
  #stopped: Silence | undefined;

  constructor(child: Started, memoryBytes: number) {
    this.#child = child;
    this.#writer = child.stdin.getWriter();
    this.#readers = [child.stdout.getReader(), child.stderr.getReader()];
    this.#errors = this.#keepErrors();
    this.#clock = setInterval(() => {
      if ((this.#left -= TICK_MS) < 0) this.#stop({ kind: "timed out" });
      if (this.#stopped) return;
      const memory = residentBytes(child.pid);
      if (this.#left < Infinity) this.#held.push({ memory, output: this.#pending.length });
      if (memory > memoryBytes) this.#stop({ kind: "out of memory" });
    }, TICK_MS);
    Deno.unrefTimer(Number(this.#clock));
  }

  async #keepErrors(): Promise<void> {
    for (let read; !(read = await this.#readers[1]!.read()).done;) {
      this.#stderr = (this.#stderr + Buffer.from(read.value.subarray(-TAIL))).slice(-TAIL);
    }
  }

  #stop(why: Silence): void {
    if (this.#stopped) return;
    this.#stopped = why;
    this.#child.end();
    // A daemon that has left the group may still hold the pipes.
    for (const reader of this.#readers) reader.cancel().catch(() => {});
  }

  /** The end of its standard error, and of any output that was not a line. */
  get lastOutput(): string {
    return `${this.#pending.subarray(-TAIL)}\n${this.#stderr}`;
  }

  /** What the child was still using more of, late in the latest wait. */
  get growing(): Resource | undefined {
    const late = this.#held.slice(this.#held.length >> 1);
    return (["output", "memory"] as const).find((resource) =>
      late.some((held) => held[resource] - late[0]![resource] >= GROWTH[resource])
    );
  }

  send(line: string): void {
    this.#stderr = "";
    // A child that has ended shows as silence.
    this.#writer.write(Buffer.from(`${line}\n`)).catch(() => {});
  }

  #buffered(): Line | undefined {
    const pending = this.#pending, at = this.mark ? pending.indexOf(this.mark) : 0;
    const end = at < 0 ? -1 : pending.indexOf(NEWLINE, at);
    if (end < 0 || end > MAX_OUTPUT_BYTES) return undefined;
    this.#pending = pending.subarray(end + 1);
    const printed = at === 0 ? "" : pending.toString("utf8", 0, at);
    return { bytes: pending.subarray(at + (this.mark?.length ?? 0), end), printed };
  }

  async next(waitMs: number): Promise<Line | Silence> {
    let line = this.#buffered();
    this.#left = waitMs;
    this.#held = [];
    while (!line) {
      if (this.#pending.length > MAX_OUTPUT_BYTES) {
        this.#stop({ kind: "overflowed", stream: "stdout" });
      }
      const { value } = await this.#readers[0]!.read();
      if (!value) {
        const [ending] = await Promise.all([this.#child.ended, this.#errors]);
        return this.#stopped ?? ending;
      }
      this.#pending = Buffer.concat([this.#pending, value]);
      line = this.#buffered();
    }
    this.#left = Infinity;
    return line;
  }

  async close(): Promise<void> {
    clearInterval(this.#clock);
    this.#stop({ kind: "aborted" });
    const closed = this.#writer.close().catch(() => {});
    await Promise.all([this.#child.ended, this.#errors, closed]);
  }
}
