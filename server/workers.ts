/** Runs costly jobs a few at a time, on threads of their own where the runtime allows it. */
import { Worker } from "node:worker_threads";
import { MIB } from "../core/limits.ts";
import { mayRead } from "../host/permissions.ts";
import { Costly, HEAP_BYTES, LARGE_BODY, outOfMemory } from "./cost.ts";
import { evaluate, type RequestJob } from "./job.ts";
import { pastDeadline, type Reply } from "./problem.ts";
import type { Posted } from "./worker.ts";

/** The extension is this file's own, which in the npm package is `.js`. */
const WORKER = new URL(import.meta.url.replace(/workers(?=\.\w+$)/, "worker"));

/** Deno needs read permission to start a worker from a local file, and a bundler leaves no such file. */
export function canUseWorkers(): boolean {
  if (typeof Deno === "undefined" || WORKER.href === import.meta.url) return false;
  return WORKER.protocol !== "file:" ||
    mayRead(new URL("..", WORKER));
}

/**
 * Each job gets a new worker, so that all its memory is returned afterwards. It is Node's kind,
 * since a web worker that fills its heap ends the whole process.
 */
async function inNewWorker(job: RequestJob, signal: AbortSignal): Promise<Reply> {
  // Node's kind takes no remote URL.
  const entry = WORKER.protocol === "file:"
    ? WORKER
    : new URL(`data:text/javascript,${encodeURIComponent(`import "${WORKER}";`)}`);
  const worker = new Worker(entry, {
    resourceLimits: { maxOldGenerationSizeMb: Math.floor(HEAP_BYTES / MIB) },
  });
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(pastDeadline()));
      worker.on("message", ({ body, ...reply }) => {
        resolve({ ...reply, body: typeof body === "string" ? body : new Uint8Array(body) });
      });
      worker.on("error", (error: Error & { code?: string }) => {
        reject(error.code === "ERR_WORKER_OUT_OF_MEMORY" ? outOfMemory("The request") : error);
      });
      // A heap that fills inside an async function raises no error: the worker just runs out of work.
      worker.on("exit", () => reject(outOfMemory("The request")));
      const chunks: Posted[1] = job.chunks
        .map(({ buffer, byteOffset, length }) => [buffer as ArrayBuffer, byteOffset, length]);
      const buffers = new Set(chunks.map(([buffer]) => buffer));
      worker.postMessage([{ ...job, chunks: [] }, chunks], [...buffers]);
    });
  } finally {
    worker.terminate();
  }
}

/** Without threads, costly jobs share one heap, and so run one at a time. */
export class Workers {
  readonly #threads = canUseWorkers();
  #free = this.#threads ? Math.max(2, navigator.hardwareConcurrency - 1) : 1;
  readonly #waiting = new Set<() => void>();

  /**
   * Begins a job at once on this thread, and again in its turn if it proves costly. It is given up
   * after `limitMs`, whether it is running or still waiting.
   */
  async run(job: RequestJob, size: number, limitMs: number): Promise<Reply> {
    const deadline = performance.now() + limitMs;
    try {
      if (!this.#threads || size < LARGE_BODY) return await evaluate(job, deadline, true);
    } catch (error) {
      if (!(error instanceof Costly)) throw error;
    }
    const signal = AbortSignal.timeout(Math.max(0, Math.ceil(deadline - performance.now())));
    await this.#turn(signal);
    try {
      return await (this.#threads ? inNewWorker(job, signal) : evaluate(job, deadline));
    } finally {
      const [next] = this.#waiting;
      if (next === undefined) this.#free++;
      else next();
    }
  }

  #turn(signal: AbortSignal): Promise<void> | void {
    if (this.#free > 0) return void this.#free--;
    return new Promise((resolve, reject) => {
      const start = (): void => {
        this.#waiting.delete(start);
        resolve();
      };
      this.#waiting.add(start);
      signal.addEventListener("abort", () => this.#waiting.delete(start) && reject(pastDeadline()));
    });
  }
}
