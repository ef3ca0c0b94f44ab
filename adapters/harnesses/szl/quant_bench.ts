/** What szl-quant-bench prints: a curve, and a receipt that holds it again. */
import { dig, float, isInteger, type Json, toDouble, without } from "../../../core/json/value.ts";
import { brief, digest } from "../../../core/json/writer.ts";
import type { Remarks } from "../../../core/measure/remarks.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asArray, asHex, asNumber, asObject, mustBe, mustEqual } from "../../../core/shape.ts";
import type { Given, Producer } from "../producer.ts";
import { producerOf } from "./factory.ts";
import { type HarnessReading, noteChainValid, openReceipt, Results } from "./reading.ts";

const SIMILARITY = "not the same quantity as retention: similarity of logits, not a task score";
const ONLY_HERE = "quant-curve does not measure it";

/** Each metric, and why quant-curve has nothing like it. */
const METRICS = {
  mse: ONLY_HERE,
  cosine: SIMILARITY,
  kl_mean: ONLY_HERE,
  top1_agreement: SIMILARITY,
  compression_vs_fp32: "not the same quantity as mem_reduction: a constant, not observed memory",
};

function logitsHash(logits: Json): string {
  const matrix = asArray(logits, "inputs.logits").map((row) =>
    asArray(row, "a row of logits").map((entry) => float(toDouble(asNumber(entry, "a logit"))))
  );
  return digest(matrix, "compact-utf8");
}

function read(record: Json, given: Given, remarks: Remarks): HarnessReading {
  const output = asObject(record, "the output");
  if (output.receipt === undefined) {
    const { state, reason } = output;
    throw new Refusal(
      `the run has no receipt: its state is ${brief(state)}, its reason ${brief(reason)}`,
    );
  }
  const { hash, run } = openReceipt(output.receipt, "receipt");
  mustEqual(run.type, "run.type", "quant_curve");
  noteChainValid(output, remarks);
  const logits = dig(given.inputs, "logits");
  const firstVersion = run.state === undefined && run.input_sha256 === undefined;
  if (!firstVersion || output.chain !== undefined) {
    mustEqual(output.chain, "chain", [output.receipt], "the receipt");
  }
  for (const [key, value] of Object.entries(without(run, "type"))) {
    if (output[key] !== undefined) mustEqual(output[key], key, value, "the receipt");
  }
  if (!firstVersion) {
    mustEqual(run.state, "run.state", "MEASURED");
    const stated = asHex(run.input_sha256, "run.input_sha256");
    if (logits === undefined) {
      remarks.notes.add("The logits are not in the record, so their hash was not recomputed.");
    } else mustEqual(stated, "run.input_sha256", logitsHash(logits), "hashing inputs.logits");
  }
  const results = new Results(remarks);
  asArray(run.curve, "run.curve").forEach((item, index) => {
    const row = asObject(item, `run.curve[${index}]`);
    if (!isInteger(row.bits)) mustBe("an integer", row.bits, `run.curve[${index}].bits`);
    results.measured(
      `${row.bits}-bit logits`,
      Object.entries(METRICS).map(([name, unlike]) => [name, row[name], unlike]),
    );
  });
  remarks.measures = "rounding of logits";
  return {
    hash,
    measurementsHashed: true,
    bound: ["the curve", firstVersion ? "the matrix's size" : "the logits' hash and provenance"],
    uncovered: [...firstVersion ? ["the logits"] : [], "the machine"],
    results,
    usedInputs: !firstVersion && logits !== undefined,
    settings: { input_sha256: run.input_sha256, rows: run.rows, cols: run.cols },
  };
}

export const quantBench: Producer = producerOf({
  name: "szl-quant-bench",
  schema: "szl-quant-bench stdout",
  detect: (record) =>
    dig(record, "receipt", "run", "type") === "quant_curve" ||
    (dig(record, "chain_valid") !== undefined &&
      (dig(record, "curve") ?? dig(record, "chain")) !== undefined),
  read,
});
