/** The files that tell an engine harness what to run. They have a hash, and measure nothing. */
import { dig, type Json } from "../../../core/json/value.ts";
import { digest } from "../../../core/json/writer.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asArray, asObject, mustEqual } from "../../../core/shape.ts";
import type { Inspection, Producer } from "../producer.ts";
import { MANIFEST } from "./engine_hashes.ts";
import { unadaptable } from "./factory.ts";

export const WORKLOAD = "szl.frontier-bench.workload/v1";

/** Checks a workload's hash of its prompts, and gives it. */
export function checkWorkload(file: Json): string {
  const prompts = asArray(dig(file, "prompts"), "prompts").map((item, index) => {
    const { id, text } = asObject(item, `prompts[${index}]`);
    return { id, text };
  });
  const hash = digest(prompts, "compact-utf8"), stated = dig(file, "workload", "content_sha256");
  mustEqual(stated, "workload.content_sha256", hash, "hashing prompts");
  return hash;
}

function inputFile(
  name: string,
  schema: string,
  inspect: (file: Json) => Omit<Inspection, "measurementsHashed">,
): Producer {
  return unadaptable(name, (record) => dig(record, "schema") === schema, (record, _, remarks) => {
    remarks.notes.add("This is an input of a harness. It measures nothing.");
    return { ...inspect(record), measurementsHashed: false };
  }, () => new Refusal(`it is a ${name}, which measures nothing`, "Give the harness's output."));
}

export const engineManifest: Producer = inputFile("szl-engine-bench manifest", MANIFEST, (file) => {
  for (const key of ["subject", "workload", "engines"]) asObject(dig(file, key), key);
  return {
    hash: digest(file, "compact-utf8"),
    bound: [],
    uncovered: ["the whole file, unless this hash is matched with a run's manifest_sha256"],
  };
});

export const frontierWorkload: Producer = inputFile(
  "frontier-bench workload",
  WORKLOAD,
  (file) => ({
    hash: checkWorkload(file),
    bound: ["the prompts"],
    uncovered: ["the workload's name and the models"],
  }),
);
