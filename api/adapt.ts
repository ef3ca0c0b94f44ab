/** From a producer's native record to a sealed envelope chain. */
import { createHash } from "node:crypto";
import type { Given } from "../adapters/harnesses/producer.ts";
import { readRun } from "../adapters/tools/file.ts";
import { optionalContext, toolPayload } from "../adapters/tools/sealed.ts";
import type { Input } from "../core/json/encoding.ts";
import type { JsonObject } from "../core/json/value.ts";
import { checkOptions } from "../core/parameters.ts";
import { invalid, Refusal } from "../core/refusal.ts";
import { sha256 } from "../core/sha256.ts";
import type { Operation } from "./operation.ts";
import { classify, measured } from "./read/classify.ts";
import { type Evidence, EvidenceReader, isEnvelope } from "./read/evidence.ts";
import {
  AS,
  checkNeeds,
  INPUTS,
  MAC_KEY,
  parseOptional,
  readMacKey,
  refuseStrayMacKey,
} from "./read/given.ts";
import { sourceOf } from "./read/source.ts";
import { type Sealed, sealNew } from "./seal.ts";
import { finish, type Work } from "./work.ts";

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

/** The envelope's payload. `saved` is the digest of the file's bytes. */
function payloadOf(
  evidence: Evidence,
  options: AdaptOptions,
  saved: string,
  name?: string,
): JsonObject {
  if (isEnvelope(evidence)) {
    throw new Refusal("it is already an envelope chain", "Give it straight to crosscheck.");
  }
  const found = measured(classify(evidence, options.as)), { remarks } = evidence;
  const given: Given = {
    context: parseOptional("context", options.context),
    inputs: parseOptional("inputs", options.inputs),
    metrics: options.metrics,
    macKey: readMacKey(options.macKey),
  };
  refuseStrayMacKey(given.macKey, evidence.is === "chain" ? evidence.chain.kind : undefined);
  if (found.is === "record") {
    checkNeeds(found.producer, given, name);
    return found.producer.adapt(found.record, given, remarks);
  }
  const { tool, file } = found, context = optionalContext(given.context);
  if (given.metrics !== undefined) {
    throw new Refusal(
      `a ${tool.name} file is sealed whole`,
      "Choose its metrics with a policy, when comparing.",
    );
  }
  readRun(tool, file, remarks, context);
  return toolPayload({
    tool: tool.name,
    text: file.text,
    digest: found.evidence.wasFolder ? sha256(file.text) : saved,
    context,
  });
}

export const ADAPT: Operation<AdaptOptions, Sealed> = {
  name: "adapt",
  summary: "Check a harness's native output or a tool's file, and seal it in an envelope chain",
  operands: { record: "a harness's native output, or a tool's file" },
  required: 1,
  parameters: {
    as: AS,
    context: { kind: "document", help: "the machine, inputs, parameters and source of the run" },
    inputs: INPUTS,
    metrics: {
      kind: "list",
      flag: "metric",
      value: "NAME",
      help: "a metric to take, in place of the default ones",
    },
    macKey: MAC_KEY,
  },
  *run([source], options): Work<Sealed> {
    try {
      const saved = createHash("sha256");
      const reader = new EvidenceReader({
        keepNative: true,
        tools: true,
        tap: (chunk) => saved.update(chunk),
      });
      const evidence = yield* reader.read(source!);
      const sealed = sealNew([payloadOf(evidence, options, saved.digest("hex"), source!.name)]);
      return {
        ...sealed,
        warnings: [...new Set([...evidence.remarks.warnings, ...sealed.warnings])],
      };
    } catch (error) {
      return invalid(error);
    }
  },
};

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
  checkOptions("adapt", options, ADAPT.parameters);
  return finish(ADAPT.run([sourceOf(record)], options));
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
