/** The `history changes` command. */
import { type ChangesOptions, HISTORY_CHANGES } from "../../api/history/changes.ts";
import { finishAsync } from "../../api/work.ts";
import { Refusal } from "../../core/refusal.ts";
import { EXIT } from "../../host/exit.ts";
import { type Command, commandFor } from "../command.ts";
import { REPORT, type ReportOptions, show } from "../present.ts";
import { openSource } from "../sources.ts";

export const command: Command<ChangesOptions & Omit<ReportOptions, "all">> = {
  ...commandFor(HISTORY_CHANGES),
  parameters: {
    ...HISTORY_CHANGES.parameters,
    ...REPORT,
    format: { ...REPORT.format, help: "text by default; html has a plot for each metric" },
  },
  epilogue: `Example:
  deno run -RW cli.ts history changes history.jsonl --out index.html

Exits 0 whatever it finds, and 5 if the history is not intact. To gate a change, compare HISTORY NEW.`,
  async run([path], options): Promise<number> {
    const source = openSource(path!),
      found = await finishAsync(HISTORY_CHANGES.run([source], options));
    if (!found.valid) throw new Refusal(`${source.name}: ${found.reason}`, found.hint);
    await show(found.report, () => found.render("json"), options);
    return EXIT.done;
  },
};
