/** From the bytes of a tool's file to its text, its values and its measurements. */
import { type Edition, NEWEST } from "../../core/edition.ts";
import { toBytes } from "../../core/json/encoding.ts";
import { Reader } from "../../core/json/reader.ts";
import { START } from "../../core/json/syntax_error.ts";
import type { Json, JsonObject } from "../../core/json/value.ts";
import { contextLeaves } from "../../core/measure/from_chain.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import type { Run } from "../../core/measure/run.ts";
import { Refusal } from "../../core/refusal.ts";
import { RunBuilder } from "./run_builder.ts";
import { TOOLS } from "./table.ts";
import type { Tool, ToolFile } from "./tool.ts";

/** A refusal of something that is plainly not a chain. */
export class BadToolFile extends Refusal {}

/** Windows-1252 from 0x80 to 0x9F, which not every runtime's decoder has. The rest is Latin-1. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** UTF-8, or else Windows-1252, in which spreadsheets and older Windows tools save. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/^\ufeff+/, "");
  } catch {
    return new TextDecoder("latin1").decode(bytes).replace(
      /[\x80-\x9f]/g,
      (unit) => WINDOWS_1252[unit.charCodeAt(0) - 0x80]!,
    );
  }
}

/** Refuses a text that opens as JSON and is not. */
export function toolFile(text: string): ToolFile {
  const values: Json[] = [];
  if (/^\s*(\{|\[\s*[[{\]])/.test(text)) {
    const reader = new Reader(toBytes(text), START, true);
    try {
      do values.push(reader.value()); while (reader.peek() >= 0);
      return { text, values, strict: values.length === 1 && !reader.forgave };
    } catch (error) {
      // A program's log may open with a line of JSON, and its benchmarks follow as text.
      const asText = { text, values: [] };
      if (values.length > 0 && detectTool(asText)?.name === "go-bench") return asText;
      throw error;
    }
  }
  return { text, values };
}

export function detectTool(file: ToolFile): Tool | undefined {
  return TOOLS.find((tool) => tool.detect(file));
}

/** The measurements of `file`. What a `context` declares joins what the file does. */
export function readRun(
  tool: Tool,
  file: ToolFile,
  remarks: Remarks,
  context?: JsonObject,
  edition: Edition = NEWEST,
): Run {
  const builder = new RunBuilder(remarks, edition);
  try {
    if (!tool.detect(file)) throw new Refusal("the file is not in this tool's format");
    tool.read(file, builder);
    for (const [path, value] of contextLeaves(context ?? {})) {
      builder.field(
        `context.${path}`,
        value,
        /^(machine|runtimes)\./.test(path) ? "timing" : "all",
      );
    }
    const run = builder.finish();
    if (run.lanes.size + run.failed.size + run.skipped.length === 0) {
      throw new Refusal("the file holds no result");
    }
    return run;
  } catch (error) {
    throw error instanceof Refusal
      ? new BadToolFile(`${tool.name}: ${error.message}`, error.hint)
      : error;
  }
}
