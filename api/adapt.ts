/** From a producer's native record to a sealed envelope chain. */
import type { Given, Producer } from "../adapters/producer.ts";
import { producerNamed, PRODUCERS } from "../adapters/table.ts";
import type { Input } from "../core/json/encoding.ts";
import { dig, type Json } from "../core/json/value.ts";
import { attempt, Refusal } from "../core/refusal.ts";
import { documentValue, type Evidence, readEvidence } from "./evidence_reader.ts";
import { type Sealed, sealNew } from "./seal.ts";
import { type Source, sourceOf } from "./source.ts";
import { checkOptions } from "./options.ts";
import { Remarks } from "../core/remarks.ts";
import { checkNeeds, parseOptional, readMacKey } from "./given.ts";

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

/** The native record that some evidence is. */
export function nativeRecord(evidence: Evidence): Json {
  if (!("chain" in evidence)) return documentValue(evidence);
  if (evidence.chain.kind !== "envelope") return evidence.receipts;
  throw new Refusal("it is already an envelope chain", "Give it straight to crosscheck.");
}

/** The producer of `record`, which `evidence` holds. */
export function detectProducer(record: Json, evidence: Evidence): Producer {
  const producer = PRODUCERS.find((candidate) => candidate.detect(record));
  if (producer !== undefined) return producer;
  const hint = "Put its numbers in a payload with a context and results, and run seal on that.";
  if ("chain" in evidence) {
    throw new Refusal(
      `the ${evidence.chain.kind} chain is intact, but no adapter reads its measurements`,
      hint,
    );
  }
  const schema = dig(record, "schema");
  if (typeof schema === "string" && /^(szl\.(crosscheck|lean)|crosscheck\.)/.test(schema)) {
    throw new Refusal(
      `it is a ${schema} document, not a measurement`,
      "To check a receipt or a bundle, run verify.",
    );
  }
  if (dig(record, "context") !== undefined && dig(record, "results") !== undefined) {
    throw new Refusal("it is a payload that has not been sealed", "Run seal on it first.");
  }
  throw new Refusal("it is neither a chain nor the output of a known producer", hint);
}

export function adaptSource(source: Source, options: AdaptOptions): Sealed {
  return attempt(() => {
    const evidence = readEvidence(source, PRODUCERS, { keepNative: true }),
      record = nativeRecord(evidence);
    const producer = options.as === undefined
      ? detectProducer(record, evidence)
      : producerNamed(options.as);
    const given: Given = {
      context: parseOptional("context", options.context),
      inputs: parseOptional("inputs", options.inputs),
      metrics: options.metrics,
      macKey: readMacKey(options.macKey),
    };
    checkNeeds(producer, given, source.name);
    const remarks = "chain" in evidence ? evidence.remarks : new Remarks();
    const sealed = sealNew([producer.adapt(record, given, remarks)]);
    return { ...sealed, warnings: [...new Set([...remarks.warnings, ...sealed.warnings])] };
  });
}

/**
 * Checks a harness's native output and seals it in a one-receipt envelope chain.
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
