/** The two outputs of quant-curve: a gate receipt, and a replay envelope that holds its inputs. */
import { dig, type Json, type JsonObject, toDouble, without } from "../../../core/json/value.ts";
import { digest } from "../../../core/json/writer.ts";
import type { Remarks } from "../../../core/measure/remarks.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asHex, asNumber, asObject, asText, mustEqual } from "../../../core/shape.ts";
import type { Given, Inspection, Producer } from "../producer.ts";
import { producerOf } from "./factory.ts";
import { type HarnessReading, oneOf, Results, STATES } from "./reading.ts";

const REPLAY = "quant-curve/gate-replay/v1";

/** Each metric, and why szl-quant-bench has nothing like it. */
const METRICS = {
  retention: "not the same quantity as cosine or top1_agreement: a ratio of task scores",
  mem_reduction: "not the same quantity as compression_vs_fp32: observed memory, not a constant",
};

/** Refuses a decision whose numbers do not follow from its inputs. */
function checkRatios(decision: JsonObject, inputs: JsonObject): void {
  const ratio = (key: string): number => {
    const [candidate, baseline] = ["candidate", "baseline"].map((point) =>
      toDouble(asNumber(dig(inputs, point, key), `inputs.${point}.${key}`))
    );
    return candidate! / baseline!;
  };
  const expected = { retention: ratio("quality"), mem_reduction: 1 - ratio("memory_gb") };
  for (const [name, value] of Object.entries(expected)) {
    const stated = toDouble(asNumber(decision[name], name));
    if (Number.isFinite(value) && Math.abs(stated - value) > 1e-12) {
      throw new Refusal(`${name} is ${stated}, but the inputs give ${value}`);
    }
  }
  for (const point of ["candidate", "baseline"]) {
    mustEqual(decision[`${point}_level`], `${point}_level`, dig(inputs, point, "level"), "inputs");
  }
}

function readDecision(
  decision: JsonObject,
  inputs: JsonObject | undefined,
  remarks: Remarks,
): Pick<HarnessReading, "results" | "settings"> {
  const status = oneOf(decision.status, "status", [...STATES, "PROMOTED"]);
  const lane = `${asText(decision.candidate_level, "candidate_level")} weights`;
  const results = new Results(remarks);
  remarks.measures = "quality and memory of quantized weights";
  if (status !== "MEASURED" && status !== "PROMOTED") {
    results.unmeasured(lane, status, decision.detail);
    return { results };
  }
  if (inputs !== undefined) checkRatios(decision, inputs);
  results.measured(
    lane,
    Object.entries(METRICS).map(([name, unlike]) => [name, decision[name], unlike]),
  );
  remarks.facts.set("status of the gate", status);
  return {
    results,
    settings: {
      baseline_level: asText(decision.baseline_level, "baseline_level"),
      model_revision: dig(inputs, "candidate", "model_revision"),
      quality_metric: dig(inputs, "candidate", "quality_metric"),
    },
  };
}

/** The receipt does not say which of two rules made its hash, so either will do. */
function checkInputsHash(hash: string, inputs: JsonObject): void {
  const { candidate, baseline, all_points: points } = inputs;
  const older = { candidate, baseline, n_points: Array.isArray(points) ? points.length : null };
  if (digest(older, "spaced-ascii") === hash) return;
  mustEqual(hash, "inputs_hash", digest(inputs, "spaced-ascii"), "hashing the inputs");
}

function readReceipt(record: Json, given: Given, remarks: Remarks): HarnessReading {
  const receipt = asObject(record, "the gate receipt");
  const hash = asHex(receipt.inputs_hash, "inputs_hash");
  const inputs = dig(given.inputs, "candidate") === undefined
    ? undefined
    : given.inputs as JsonObject;
  if (inputs !== undefined) checkInputsHash(hash, inputs);
  else remarks.notes.add("The inputs are not in the record, so inputs_hash was not recomputed.");
  return {
    hash,
    measurementsHashed: false,
    bound: inputs === undefined ? [] : ["the gate's inputs, which the receipt does not hold"],
    usedInputs: inputs !== undefined,
    uncovered: ["the status, retention and mem_reduction", "the machine"],
    ...readDecision(receipt, inputs, remarks),
  };
}

function readReplay(record: Json, _given: Given, remarks: Remarks): HarnessReading {
  const replay = asObject(record, "the replay envelope");
  const hash = digest(without(replay, "sha256"), "spaced-ascii");
  mustEqual(replay.sha256, "sha256", hash, "hashing the envelope");
  mustEqual(replay.schema, "schema", REPLAY);
  const inputs = asObject(replay.inputs, "inputs");
  const decision = asObject(replay.decision, "decision");
  const inputsHash = digest(inputs, "spaced-ascii");
  mustEqual(decision.inputs_hash, "decision.inputs_hash", inputsHash, "hashing inputs");
  return {
    hash,
    measurementsHashed: true,
    bound: ["the points, the thresholds, the policy and the decision"],
    uncovered: ["the machine", "how the points were measured"],
    ...readDecision(decision, inputs, remarks),
  };
}

const gate: Producer = producerOf({
  name: "quant-curve-gate",
  schema: "GateReceipt (unchained)",
  detect: (record) =>
    ["inputs_hash", "candidate_level"].every((key) => dig(record, key) !== undefined),
  read: readReceipt,
});

export const gateReceipt: Producer = {
  ...gate,
  inspect(record: Json, given: Given, remarks: Remarks): Inspection {
    const found = gate.inspect(record, given, remarks);
    if (found.bound.length === 0) {
      remarks.notes.add(
        "Nothing in it was checked against a hash. The hash given is only the one that it states.",
      );
    }
    return found;
  },
};

export const gateReplay: Producer = producerOf({
  name: "quant-curve-replay",
  schema: REPLAY,
  detect: (record) =>
    dig(record, "schema") === REPLAY || dig(record, "decision", "inputs_hash") !== undefined,
  read: readReplay,
});
