/** From the events of `go test -json` back to the lines that it printed. */
import { dig } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { asText, mustBe } from "../../../core/shape.ts";
import type { ToolFile } from "../tool.ts";
import { objects, scalar } from "./values.ts";

export function isGoEvents({ values: [first] }: ToolFile): boolean {
  return /^(start|run|output|build-output|build-fail)$/.test(scalar(dig(first, "Action")) ?? "") &&
    ["Package", "ImportPath", "Output"].some((key) => typeof dig(first, key) === "string");
}

/** Packages run side by side, and one line may come in several events. */
export function printedBy({ values, logLines = [] }: ToolFile, run: RunBuilder): string {
  const packages = new NameMap<{ text: string; ended: boolean }>();
  for (const [event, at] of objects(values, "")) {
    const action = asText(event.Action, `${at}.Action`), name = scalar(event.Package) ?? "";
    // The package that could not be built has events of its own, which say so.
    if (action.startsWith("build-")) continue;
    const own = packages.get(name) ?? packages.set(name, { text: "", ended: false }).get(name)!;
    own.ended = event.Test === undefined && ["pass", "fail", "skip"].includes(action);
    if (action === "output") {
      own.text += scalar(event.Output) ?? mustBe("a string", event.Output, `${at}.Output`);
    } else if (own.ended && action === "fail") own.text += "\nFAIL\n";
  }
  for (const [name, { ended }] of packages) {
    if (!ended) run.failRun(`the events of ${name || "the run"} stop before its end`);
  }
  // Before Go 1.24, a failed build is reported in plain text.
  return [...[...packages.values()].map(({ text }) => text), ...logLines, ""].join("\n");
}
