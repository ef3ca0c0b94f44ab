/** The `adapt` command. */
import { ADAPT, type AdaptOptions } from "../../api/adapt.ts";
import { finishAsync } from "../../api/work.ts";
import { Refusal } from "../../core/refusal.ts";
import { EXIT } from "../../host/exit.ts";
import { inform } from "../../host/terminal.ts";
import { type Command, commandFor, type Out } from "../command.ts";
import { openSource } from "../sources.ts";
import { emit, outTo, warn } from "../output.ts";

export const command: Command<AdaptOptions & Out> = {
  ...commandFor(ADAPT),
  parameters: { ...ADAPT.parameters, out: outTo("the chain") },
  epilogue: `Examples:
  deno run -R cli.ts adapt examples/native-chain.synthetic.json
  deno run -RW cli.ts adapt run.json --context context.json --inputs inputs.json --out b.json`,
  async run([path], options): Promise<number> {
    const source = openSource(path!), result = await finishAsync(ADAPT.run([source], options));
    if (!result.valid) throw new Refusal(`${source.name}: ${result.reason}`, result.hint);
    emit(result.text, options.out);
    inform(`Adapted ${source.name}; terminal ${result.terminal}`);
    warn(result.warnings);
    return EXIT.done;
  },
};
