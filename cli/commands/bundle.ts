/** The `bundle` command. */
import { BUNDLE } from "../../api/bundle.ts";
import type { CrosscheckOptions } from "../../api/crosscheck.ts";
import { finishAsync } from "../../api/work.ts";
import { Refusal } from "../../core/refusal.ts";
import { listed } from "../../core/wording.ts";
import { EXIT } from "../../host/exit.ts";
import { inform } from "../../host/terminal.ts";
import { type Command, commandFor, type Out } from "../command.ts";
import { openSource } from "../sources.ts";
import { emit, outTo, warn } from "../output.ts";
import { checkTerms } from "../terms.ts";

export const command: Command<CrosscheckOptions & Out> = {
  ...commandFor(BUNDLE),
  parameters: { ...BUNDLE.parameters, out: outTo("the bundle") },
  epilogue: `Example:
  deno run -RW cli.ts bundle examples/a.synthetic.json examples/b.synthetic.json --out bundle.json

verify recomputes a bundle in full. Exits 0 whatever verdict it holds, and 5 if a side is INVALID.`,
  async run(paths, options): Promise<number> {
    const sources = paths.map(openSource);
    checkTerms(options);
    const result = await finishAsync(BUNDLE.run(sources, options));
    if (!result.valid) {
      throw new Refusal(`cannot bundle ${listed(paths)}: ${result.reason}`, result.hint);
    }
    emit(result.text, options.out);
    inform(`Bundled with verdict ${result.verdict}; hash ${result.hash}`);
    warn(result.warnings);
    return EXIT.done;
  },
};
