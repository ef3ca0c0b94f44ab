/** What is learnt about one input while it is read, for the explanation. None of it is hashed. */
import type { JsonObject } from "../json/value.ts";
import { NameMap } from "../name_map.ts";
import type { Omission } from "../verdict/explanation.ts";

export class Remarks {
  readonly notes: Set<string> = new Set();
  readonly warnings: Set<string> = new Set();
  /** Native metrics that were left out because no other harness measures the same quantity. */
  readonly unmapped: Omission[] = [];
  /** What a harness's own output says of its inputs. If both sides state a fact, it should match. */
  readonly facts: Map<string, string> = new Map();
  /** What the user declared of each lane or of the whole run, such as a commit or a parameter. */
  readonly declared: Map<string, Map<string, string>> = new NameMap();
  /** For each lane, the metrics of each query. */
  readonly perQuery: Map<string, JsonObject> = new Map();
  /** How many runs its samples come from, where each is a run of its own. */
  runs: number | undefined;
  /** For a recording of `run`, its command and revision. */
  origin: string | undefined;
  /** What kind of thing it measures, such as "rounding of logits". */
  measures: string | undefined;
}
