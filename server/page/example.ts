/** Two synthetic chains: at 1% one metric diverges, and one lane was measured on one side only. */
import { seal } from "../../api/seal.ts";

function chain(side: string, results: object[]): string {
  const sealed = seal({
    note: "Synthetic: these numbers were made up, not measured.",
    context: {
      machine: { identity: "synthetic", cpu: "synthetic", os: "synthetic", python: "3.12.0" },
      dataset_revision: "synthetic-1",
      model_revision: "synthetic-1",
      parameters: { top_k: 10 },
      input_hashes: { corpus: "1".repeat(64), queries: "2".repeat(64), qrels: "3".repeat(64) },
      source: { repository: `synthetic/harness-${side}`, commit: side.repeat(40) },
    },
    results,
  });
  if (!sealed.valid) throw new Error(`Cannot seal the page's example: ${sealed.reason}`);
  return sealed.text;
}

function lane(lane: string, ndcg: number, recall: number): object {
  return { state: "MEASURED", lane, metrics: { "ndcg@10": ndcg, "recall@10": recall } };
}

export const EXAMPLE: Record<"a" | "b", string> = {
  a: chain("a", [
    lane("bm25", 0.6612, 0.7904),
    lane("dense", 0.7031, 0.8342),
    lane("hybrid", 0.7218, 0.8561),
  ]),
  b: chain("b", [lane("bm25", 0.6634, 0.7904), lane("dense", 0.6742, 0.8289)]),
};
