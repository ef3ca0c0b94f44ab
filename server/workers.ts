/** Runs large jobs on threads of their own, where the runtime allows it. */
import type { Job } from "./job.ts";
import type { Reply } from "./problem.ts";

const WORKER = new URL("./worker.ts", import.meta.url);

/** Deno needs read permission to start a worker from a local file, and Node has no `Worker`. */
export function canUseWorkers(): boolean {
  if (typeof Deno === "undefined" || !import.meta.url.endsWith(".ts")) return false;
  return WORKER.protocol !== "file:" ||
    Deno.permissions.querySync({ name: "read", path: new URL("..", WORKER) }).state === "granted";
}

/** Each job gets a new worker, so that all its memory is returned afterwards. */
async function inNewWorker(job: Job): Promise<Reply> {
  const worker = new Worker(WORKER, { type: "module" });
  try {
    return await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(event.message));
      };
      worker.postMessage(job, [...new Set(job.chunks.map(({ buffer }) => buffer as ArrayBuffer))]);
    });
  } finally {
    worker.terminate();
  }
}

/** Runs a few jobs at once, and the rest in the order that they came. */
export class Workers {
  #free = Math.max(2, navigator.hardwareConcurrency - 1);
  readonly #waiting: (() => void)[] = [];

  async run(job: Job): Promise<Reply> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((start) => this.#waiting.push(start));
    try {
      return await inNewWorker(job);
    } finally {
      const next = this.#waiting.shift();
      if (next === undefined) this.#free++;
      else next();
    }
  }
}
