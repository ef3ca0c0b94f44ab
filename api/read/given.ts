/** What a caller supplies beside a native record, and what each producer needs of it. */
import type { Given, Producer } from "../../adapters/harnesses/producer.ts";
import { ADAPTER_NAMES } from "../../adapters/table.ts";
import { type Input, parse, textOf } from "../../core/json/encoding.ts";
import type { Json } from "../../core/json/value.ts";
import type { Parameter } from "../../core/parameters.ts";
import { Refusal, within } from "../../core/refusal.ts";

export const AS: Parameter = {
  kind: "text",
  value: "PRODUCER",
  choices: ADAPTER_NAMES,
  help: "skip detection and use this adapter",
};

export const INPUTS: Parameter = {
  kind: "document",
  help: "the captured {corpus, queries, qrels} of an HTTP retrieval run",
};

export const MAC_KEY: Parameter = {
  kind: "document",
  help: "the key of plane receipts' MACs, as 64 hex digits",
};

export function refuseStrayMacKey(key: unknown, kind: string | undefined): void {
  if (key === undefined || kind === "plane") return;
  throw new Refusal("a MAC key is given, but only plane receipts have MACs");
}

/** The value of an optional JSON document. A refusal is put down to `name`. */
export function parseOptional(name: string, input: Input | undefined): Json | undefined {
  return input === undefined ? undefined : within(name, () => parse(input));
}

/** A MAC key given as 64 hex digits. */
export function readMacKey(input: Input | undefined): Uint8Array | undefined {
  if (input === undefined) return undefined;
  const hex = textOf(input).trim();
  if (!/^[0-9a-f]{64}$/i.test(hex)) throw new Refusal("the MAC key must be 64 hex digits");
  return Uint8Array.from(hex.match(/../g)!, (pair) => parseInt(pair, 16));
}

/** Refuses, with the command to run, if the record called `name` lacks what its adapter needs. */
export function checkNeeds(producer: Producer, given: Given, name = "FILE"): void {
  const missing = producer.needs.filter((need) => given[need] === undefined).join(" and its ");
  if (missing === "") return;
  throw new Refusal(
    `it is ${producer.name} output, which is adapted first, and so needs its ${missing}`,
    { do: "give context", needs: producer.needs, file: name },
  );
}
