/** The thread that evaluates one large job. */
import { evaluate, type Job } from "./job.ts";

const scope = globalThis as unknown as Pick<Worker, "onmessage" | "postMessage">;

scope.onmessage = async ({ data }: MessageEvent<Job>) => scope.postMessage(await evaluate(data));
