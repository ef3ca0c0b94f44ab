/** Synthetic recordings of `run`. */
import { sealPayloads } from "../../core/chain/seal.ts";
import { fileText } from "../../core/json/writer.ts";

const MACHINE = { identity: "synthetic", cpu: "synthetic", os: "synthetic" };

/** The payloads of a side whose `lanes` took these seconds, round by round. */
export function payloads(side: string, lanes: Record<string, (number | null)[]>, opening = {}) {
  const series = Object.values(lanes);
  return [
    {
      schema: "crosscheck.speed.v1",
      session: "ab".repeat(32),
      side,
      seed: 1,
      method: "read",
      command: "synthetic",
      context: {
        schema: "crosscheck.context.v1",
        machine: MACHINE,
        runtimes: {},
        input_hashes: {},
        parameters: {},
      },
      metrics: Object.keys(lanes).map((lane) => (
        { lane, metric: "time", unit: "s", kind: "timing", better: "lower", headline: true }
      )),
      fields: [],
      ...opening,
    },
    ...series[0].map((_, at) => (
      { round: at + 1, order: at % 3 ? "AB" : "BA", values: series.map((times) => times[at]) }
    )),
    { end: "rounds", rounds: series[0].length, failures: [], skipped: [], warnings: [] },
  ];
}

export function chainOf(all: unknown[]): string {
  return fileText(sealPayloads(all).receipts);
}

export function recording(...args: Parameters<typeof payloads>): string {
  return chainOf(payloads(...args));
}
