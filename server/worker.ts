/** The thread that evaluates one costly job. */
import { parentPort } from "node:worker_threads";
import { evaluate, type RequestJob } from "./job.ts";

/** Bytes travel as bare buffers: Deno visits every byte of a typed array in such a message. */
export type Posted = [
  job: RequestJob,
  chunks: [buffer: ArrayBuffer, offset: number, length: number][],
];

parentPort!.once("message", async ([job, chunks]: Posted) => {
  const reply = await evaluate({ ...job, chunks: chunks.map((view) => new Uint8Array(...view)) });
  // An exit now could overtake the reply, and be taken for a full heap.
  parentPort!.on("message", () => {});
  const body = typeof reply.body === "string" ? reply.body : reply.body.buffer;
  parentPort!.postMessage({ ...reply, body }, typeof body === "string" ? [] : [body]);
});
