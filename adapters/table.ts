/**
 * `adapters/` turns other programs' output into measurements: `harnesses/` the records that carry
 * hashes of their own, and `tools/` the files of benchmark tools. It reads no file and judges
 * nothing. This is the table of harnesses; the first that detects a record takes it.
 */
import { Refusal } from "../core/refusal.ts";
import { fastapiRetrieval } from "./harnesses/fastapi_retrieval.ts";
import type { Producer } from "./harnesses/producer.ts";
import { stdlibRetrieval } from "./harnesses/stdlib_retrieval.ts";
import { engineBench } from "./harnesses/szl/engine_bench.ts";
import { frontierBench } from "./harnesses/szl/frontier_bench.ts";
import { OTHER_FILES } from "./harnesses/szl/other_files.ts";
import { plane } from "./harnesses/szl/plane.ts";
import { quantBench } from "./harnesses/szl/quant_bench.ts";
import { gateReceipt, gateReplay } from "./harnesses/szl/quant_curve.ts";
import { retrievalBench } from "./harnesses/szl/retrieval_bench.ts";
import { TOOL_NAMES } from "./tools/names.ts";

/** Those that make envelopes. */
const ADAPTERS: readonly Producer[] = [
  stdlibRetrieval,
  fastapiRetrieval,
  retrievalBench,
  engineBench,
  frontierBench,
  quantBench,
  gateReceipt,
  gateReplay,
  plane,
];

/** Those, and the harnesses' other files, which are recognised but not adapted. */
export const PRODUCERS: readonly Producer[] = [...ADAPTERS, ...OTHER_FILES];

/** The values of `--as`. */
export const ADAPTER_NAMES: readonly string[] = [
  ...ADAPTERS.map(({ name }) => name),
  ...TOOL_NAMES,
];

export function producerNamed(name: string): Producer {
  const producer = ADAPTERS.find((candidate) => candidate.name === name);
  if (producer !== undefined) return producer;
  const hint = `Use one of: ${ADAPTER_NAMES.join(", ")}.`;
  throw new Refusal(`no adapter is named ${JSON.stringify(name)}`, hint);
}
