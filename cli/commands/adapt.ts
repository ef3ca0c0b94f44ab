import { ADAPTER_NAMES } from "../../adapters/table.ts";
import { adaptSource } from "../../api/adapt.ts";
import { Refusal } from "../../core/refusal.ts";
import { EXIT } from "../../host/exit.ts";
import { inform } from "../../host/terminal.ts";
import type { Arguments, Command } from "../command.ts";
import { openSource, readOptional } from "../input.ts";
import { emit, outPath } from "../output.ts";

export const command: Command = {
  help: `Check a harness's native output and seal it in an envelope chain.

Usage: adapt FILE [OPTION]…

  --as PRODUCER     skip detection and use this adapter
  --context FILE    the machine, inputs, parameters and source of the run
  --inputs FILE     the captured {corpus, queries, qrels} of an HTTP retrieval run
  --metric NAME     a metric to take, in place of the default ones; repeat it for more
  --mac-key FILE    the key of plane receipts' MACs, as 64 hex digits
  --out FILE        write the chain to FILE

Producers:
  ${ADAPTER_NAMES.join("\n  ")}

Examples:
  deno run -R cli.ts adapt examples/native-chain.synthetic.json
  deno run -RW cli.ts adapt run.json --context context.json --inputs inputs.json --out b.json
`,
  operands: [1, 1],
  options: {
    as: "value",
    context: "value",
    inputs: "value",
    metric: "list",
    "mac-key": "value",
    out: "value",
  },
  async run(args: Arguments): Promise<number> {
    const out = outPath(args), source = await openSource(args.operands[0]!);
    const result = adaptSource(source, {
      as: args.choice("as", ADAPTER_NAMES),
      context: await readOptional(args.value("context")),
      inputs: await readOptional(args.value("inputs")),
      macKey: await readOptional(args.value("mac-key")),
      metrics: args.has("metric") ? args.list("metric") : undefined,
    });
    if (!result.valid) throw new Refusal(`${source.name}: ${result.reason}`, result.hint);
    emit(result.text, out);
    inform(`Adapted ${source.name}; terminal ${result.terminal}`);
    for (const warning of result.warnings) inform(`Warning: ${warning}`);
    return EXIT.done;
  },
};
