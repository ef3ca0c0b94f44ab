/** The options that `crosscheck` and `bundle` share. */
import type { CrosscheckOptions } from "../api/crosscheck.ts";
import type { Arguments, Command } from "./command.ts";
import { openSource, type PathSource, readOptional } from "./input.ts";

export const COMPARE_OPTIONS: Command["options"] = {
  "tol": "value",
  "policy": "value",
  "waive": "list",
  "context": "value",
  "context-a": "value",
  "context-b": "value",
  "inputs": "value",
};

export const COMPARE_HELP =
  `  --tol X           the largest relative difference that agrees, as 0.01 or 1%;
                    by default 1%, and 5% for the timings in a tool's file
  --policy FILE     tolerances by lane and metric, what to ignore or require, aliases, the gate
  --waive FIELD     compare although this field differs; the receipt records it
  --context FILE    the context for each side that is a harness's native output
  --context-a FILE, --context-b FILE
                    the context for that side alone
  --inputs FILE     the captured {corpus, queries, qrels} of an HTTP retrieval run`;

export async function readCompareOptions(args: Arguments): Promise<CrosscheckOptions> {
  return {
    tolerance: args.value("tol"),
    policy: await readOptional(args.value("policy")),
    waive: args.list("waive"),
    context: await readOptional(args.value("context")),
    contextA: await readOptional(args.value("context-a")),
    contextB: await readOptional(args.value("context-b")),
    inputs: await readOptional(args.value("inputs")),
  };
}

export function openSides(args: Arguments): Promise<PathSource[]> {
  return Promise.all(args.operands.map(openSource));
}
