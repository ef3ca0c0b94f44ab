/** What the suites' adapters have in common. */
import type { Json } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { attempt, Refusal, within } from "../../../core/refusal.ts";
import { allJson } from "../parse.ts";

/** Reads one benchmark. If it is malformed, it fails alone, and the rest of the file is read. */
export function orFail(run: RunBuilder, lane: string, read: () => void): void {
  const refused = attempt(() => void read());
  if (refused) run.fail(lane, refused.reason);
}

/** The JSON of one file of a folder. */
export function jsonIn(files: Map<string, string>, path: string, run: RunBuilder): Json {
  return within(path, () => {
    const text = files.get(path);
    if (text === undefined) throw new Refusal("it is missing");
    const { values, repeatedKey } = allJson(text, run.edition);
    if (repeatedKey) throw repeatedKey;
    if (values.length > 1) throw new Refusal("it holds more than one JSON document");
    return values[0]!;
  });
}
