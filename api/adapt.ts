/** From a producer's native record to a sealed envelope chain. */
import type { Given } from "../adapters/harnesses/producer.ts";
import { RECHECKERS } from "../adapters/table.ts";
import { readRun } from "../adapters/tools/file.ts";
import { optionalContext, toolPayload } from "../adapters/tools/sealed.ts";
import { concat, type Input } from "../core/json/encoding.ts";
import type { JsonObject } from "../core/json/value.ts";
import type { Remarks } from "../core/measure/remarks.ts";
import { checkOptions } from "../core/parameters.ts";
import { attempt, Refusal } from "../core/refusal.ts";
import { sha256 } from "../core/sha256.ts";
import { type Identified, identify } from "./read/classify.ts";
import { EvidenceReader } from "./read/evidence.ts";
import { checkNeeds, parseOptional, readMacKey } from "./read/given.ts";
import { type Source, sourceOf } from "./read/source.ts";
import { type Sealed, sealNew } from "./seal.ts";

/** Options for {@linkcode adapt}. */
export interface AdaptOptions {
  /** The producer, if it should not be detected from the content. */
  as?: string;
  /** The context of the measurement, as JSON. A record that carries its own needs none. */
  context?: Input;
  /** The captured inputs, as JSON, for a producer that only hashes them. */
  inputs?: Input;
  /** The metrics to take, in place of the adapter's default ones. */
  metrics?: readonly string[];
  /** The key of plane receipts' MACs, as 64 hex digits. */
  macKey?: Input;
}

/** The envelope's payload. `saved` gives the bytes of a tool's file, whose digest it binds. */
export function payloadOf(
  found: Identified,
  given: Given,
  remarks: Remarks,
  saved: () => Uint8Array,
  name?: string,
): JsonObject {
  if ("producer" in found) {
    checkNeeds(found.producer, given, name);
    return found.producer.adapt(found.record, given, remarks);
  }
  if (given.metrics !== undefined) {
    throw new Refusal(
      `a ${found.tool.name} file is sealed whole`,
      "Choose its metrics with a policy, when comparing.",
    );
  }
  const { tool, file } = found, context = optionalContext(given.context);
  readRun(tool, file, remarks, context);
  return toolPayload({ tool, text: file.text, digest: sha256(saved()), context });
}

export function adaptSource(source: Source, options: AdaptOptions): Sealed {
  return attempt(() => {
    const reader = new EvidenceReader(RECHECKERS, { keepNative: true }), saved: Uint8Array[] = [];
    source.feed({
      push(chunk: Uint8Array, stable?: boolean): void {
        reader.push(chunk, stable);
        if (reader.kind === undefined) saved.push(new Uint8Array(chunk));
      },
      startFile: (name) => reader.startFile(name),
      skipFiles: (names) => reader.skipFiles(names),
    });
    const found = identify(reader.end(), options.as), { remarks } = reader;
    const given: Given = {
      context: parseOptional("context", options.context),
      inputs: parseOptional("inputs", options.inputs),
      metrics: options.metrics,
      macKey: readMacKey(options.macKey),
    };
    if (given.macKey !== undefined && reader.kind !== "plane") {
      throw new Refusal("a MAC key is given, but only plane receipts have MACs");
    }
    const sealed = sealNew([payloadOf(found, given, remarks, () => concat(saved), source.name)]);
    return { ...sealed, warnings: [...new Set([...remarks.warnings, ...sealed.warnings])] };
  });
}

/**
 * Checks a harness's native output or a benchmark tool's file, and seals it in a one-receipt envelope chain.
 *
 * @example
 * ```ts
 * import { adapt } from "@receipts/crosscheck";
 *
 * const adapted = adapt(await Deno.readFile("examples/native-chain.synthetic.json"));
 * if (!adapted.valid) throw new Error(adapted.reason);
 * console.log(adapted.terminal);
 * ```
 */
export function adapt(record: Input, options: AdaptOptions = {}): Sealed {
  checkOptions("adapt", options, {
    as: "a string",
    context: "text or bytes",
    inputs: "text or bytes",
    metrics: "an array of strings",
    macKey: "text or bytes",
  });
  return adaptSource(sourceOf(record), options);
}

/**
 * Adapts a `self_hash` chain whose last run is a measured `bm25` result under `context`.
 *
 * @example
 * ```ts
 * import { stdlibRetrieval } from "@receipts/crosscheck";
 *
 * const adapted = stdlibRetrieval(await Deno.readFile("examples/native-chain.synthetic.json"));
 * if (!adapted.valid) throw new Error(adapted.reason);
 * ```
 */
export function stdlibRetrieval(
  chain: Input,
  context?: Input,
  options: Pick<AdaptOptions, "metrics"> = {},
): Sealed {
  return adapt(chain, { ...options, as: "stdlib-retrieval", context });
}

/**
 * Adapts retrieval-bench's HTTP response, given its context and the request's
 * `{corpus, queries, qrels}`.
 *
 * @example
 * ```ts
 * import { fastapiRetrieval } from "@receipts/crosscheck";
 *
 * const read = (name: string) => Deno.readFileSync(`examples/http-${name}.synthetic.json`);
 * const adapted = fastapiRetrieval(read("run"), read("context"), read("inputs"));
 * if (!adapted.valid) throw new Error(adapted.reason);
 * ```
 */
export function fastapiRetrieval(
  response: Input,
  context: Input,
  inputs: Input,
  options: Pick<AdaptOptions, "metrics"> = {},
): Sealed {
  return adapt(response, { ...options, as: "fastapi-retrieval", context, inputs });
}
