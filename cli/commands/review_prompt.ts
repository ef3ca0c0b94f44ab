/** The `review prompt` command. */
import { REVIEW_PROMPT } from "../../api/review.ts";
import { finish } from "../../api/work.ts";
import type { Input } from "../../core/json/encoding.ts";
import { fileText } from "../../core/json/writer.ts";
import { Refusal } from "../../core/refusal.ts";
import { visible } from "../../core/text.ts";
import { EXIT } from "../../host/exit.ts";
import type { Format } from "../../report/formats.ts";
import { type Command, commandFor, type Out } from "../command.ts";
import { openFile } from "../sources.ts";
import { emit, isFile, outTo } from "../output.ts";

export const command: Command<{ template?: Input; format?: Format } & Out> = {
  ...commandFor(REVIEW_PROMPT),
  parameters: {
    ...REVIEW_PROMPT.parameters,
    format: {
      kind: "text",
      value: "FORMAT",
      choices: ["json", "text"],
      help: "text by default",
    },
    out: outTo("the prompt"),
  },
  epilogue: `Example:
  deno run -R cli.ts review prompt examples/review/pack.json

Give the prompt, and nothing else, to a model in a fresh conversation.`,
  run(paths, options): number {
    const result = finish(REVIEW_PROMPT.run(paths.map(openFile), options));
    if (!result.valid) throw new Refusal(result.reason, result.hint);
    const body = options.format === "json" ? fileText({ prompt: result.text }) : result.text;
    // A reviewer gets the change as it is, but a terminal would obey its control characters.
    const shown = !isFile(options.out) && Deno.stdout.isTerminal();
    emit(shown ? body.replace(/[^\n\t]+/g, (text) => visible(text)) : body, options.out);
    return EXIT.done;
  },
};
