/** From the text of a tool's file to its measurements. */
import { type Edition, NEWEST } from "../../core/edition.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { contextLeaves } from "../../core/measure/from_chain.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import type { Run } from "../../core/measure/run.ts";
import { type Asked, RunBuilder } from "../../core/measure/run_builder.ts";
import { attempt, Refusal } from "../../core/refusal.ts";
import { count } from "../../core/wording.ts";
import { filesOf } from "./folder.ts";
import { allJson, jsonAmongLogs } from "./parse.ts";
import { TOOLS } from "./table.ts";
import type { Tool, ToolFile } from "./tool.ts";

/** A refusal of something that is plainly not a chain. */
export class BadToolFile extends Refusal {}

/** The file, if log lines stand around a tool's JSON. They may be JSON themselves. */
function amongLogs(text: string, edition: Edition): ToolFile | undefined {
  if (edition < 2 || !/^\s*[[{]/m.test(text)) return undefined;
  const file = attempt(() => jsonAmongLogs(text, edition));
  if ("valid" in file || file.values.length === 0) return undefined;
  return detectTool(file) ? file : undefined;
}

/** Refuses a text that opens as JSON and is not. */
export function toolFile(text: string, edition: Edition = NEWEST): ToolFile {
  const asText = { text, values: [], edition };
  if (!/^\s*(\{|\[\s*[[{\]])/.test(text)) return amongLogs(text, edition) ?? asText;
  try {
    const file = allJson(text, edition);
    return edition < 2 ? file : { ...file, files: filesOf(file.values[0]) };
  } catch (error) {
    const file = amongLogs(text, edition);
    if (file !== undefined) return file;
    // A program's log may open with a line of JSON, and its benchmarks follow as text.
    if (detectTool(asText)?.name === "go-bench") return asText;
    throw error;
  }
}

export function detectTool(file: ToolFile): Tool | undefined {
  return TOOLS.find((tool) => !tool.onlyByName && tool.detect(file));
}

function readInto(builder: RunBuilder, tool: Tool, file: ToolFile): void {
  const { logLines = [], repeatedKey } = file;
  if (repeatedKey && !(tool.repeatsKeys && file.edition >= 2)) throw repeatedKey;
  if (!tool.detect(file)) throw new Refusal("the file is not in this tool's format");
  tool.read(file, builder);
  if (logLines.length === 0) return;
  builder.remarks.warnings.add(
    `Skipped ${count(logLines.length, "line")} around the JSON, such as: ${logLines[0]}`,
  );
}

/** The measurements of `file`. What a `context` declares joins what the file does. */
export function readRun(
  tool: Tool,
  file: ToolFile,
  remarks: Remarks,
  context?: JsonObject,
  asked: Asked = {},
): Run {
  const builder = new RunBuilder(remarks, file.edition, asked);
  try {
    readInto(builder, tool, file);
    for (const [path, value] of contextLeaves(context ?? {})) {
      const affects = /^(machine|runtimes)\./.test(path) ? "timing" : "all";
      builder.field(`context.${path}`, value, affects);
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
