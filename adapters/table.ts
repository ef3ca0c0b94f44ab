/** Every producer that can be adapted. The first that detects a record takes it. */
import { Refusal } from "../core/refusal.ts";
import { fastapiRetrieval } from "./fastapi_retrieval.ts";
import type { Producer } from "./producer.ts";
import { stdlibRetrieval } from "./stdlib_retrieval.ts";

export const PRODUCERS: readonly Producer[] = [stdlibRetrieval, fastapiRetrieval];

export function producerNamed(name: string): Producer {
  const producer = PRODUCERS.find((candidate) => candidate.name === name);
  if (producer !== undefined) return producer;
  const hint = `Use one of: ${PRODUCERS.map((known) => known.name).join(", ")}.`;
  throw new Refusal(`no adapter is named ${JSON.stringify(name)}`, hint);
}
