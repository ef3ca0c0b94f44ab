/** From the text of a tool's file to its measurements. */
import { type Edition, NEWEST } from "../../core/edition.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { contextLeaves } from "../../core/measure/from_chain.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import type { Run } from "../../core/measure/run.ts";
import { type ReadingHints, RunBuilder } from "../../core/measure/run_builder.ts";
import { attempt, Refusal, within } from "../../core/refusal.ts";
import { count } from "../../core/wording.ts";
import { filesOf } from "./folder.ts";
import { allJson, jsonAmongLogs } from "./parse.ts";
import { documentsOf, mergeRuns } from "./runs.ts";
import { TOOLS } from "./table.ts";
import { BadToolFile, type Tool, type ToolFile } from "./tool.ts";

function detects(tool: Tool, file: ToolFile): boolean {
  return file.edition >= (tool.since ?? 1) && tool.detect(file);
}

/** The file, if log lines stand around a tool's JSON. */
function amongLogs(text: string, edition: Edition, named?: Tool): ToolFile | undefined {
  if (edition < 2 || !/^\s*[[{]/m.test(text)) return undefined;
  const file = attempt(() => jsonAmongLogs(text, edition));
  if ("valid" in file || file.values.length === 0) return undefined;
  return named?.onlyByName || detectTool(file) ? file : undefined;
}

/** Refuses a text that opens as JSON and is not. */
export function toolFile(text: string, edition: Edition = NEWEST, named?: Tool): ToolFile {
  const asText = { text, values: [], edition };
  if (!/^\s*(\{|\[\s*[[{\]])/.test(text)) return amongLogs(text, edition, named) ?? asText;
  try {
    const file = allJson(text, edition);
    return edition < 2 ? file : { ...file, files: filesOf(file.values[0]) };
  } catch (error) {
    const file = amongLogs(text, edition, named);
    if (file !== undefined) return file;
    // A program's log may open with a line of JSON, and its benchmarks follow as text.
    if (detectTool(asText)?.name === "go-bench") return asText;
    throw error;
  }
}

function numbered(runs: ToolFile[]): Map<string, ToolFile> {
  return new Map(runs.map((run, index) => [`run ${index + 1}`, run]));
}

/** The files of a folder, or the documents that follow one another, by name. */
function partsOf(file: ToolFile): Map<string, ToolFile> {
  const parts = new Map<string, ToolFile>();
  for (const [path, text] of file.files ?? []) {
    parts.set(path, { ...within(path, () => toolFile(text, file.edition)), files: undefined });
  }
  return file.files === undefined ? numbered(documentsOf(file)) : parts;
}

/** The runs that `file` holds, if it holds them apart. */
function runsOf(file: ToolFile, tool?: Tool): Map<string, ToolFile> | undefined {
  if (file.edition < 2 || (file.files && tool?.paths && detects(tool, file))) return undefined;
  const several = file.files ??
    (file.values.length > 1 && (tool === undefined || tool.documentPerRun));
  return several ? file.runs ??= partsOf(file) : undefined;
}

/** The same, with each file that holds several runs split into them. */
function allRunsOf(
  file: ToolFile,
  tool: Tool,
  asked: ReadingHints,
): Map<string, ToolFile> | undefined {
  if (file.edition < 3 || tool.splitRuns === undefined) return runsOf(file, tool);
  const split = (one: ToolFile): Map<string, ToolFile> | undefined => {
    const runs = detects(tool, one) ? tool.splitRuns!(one, asked) : [];
    return runs.length > 1 ? numbered(runs) : undefined;
  };
  if (file.files === undefined) return split(file);
  return new Map([...runsOf(file, tool)!].flatMap(([path, one]): [string, ToolFile][] => {
    const runs = split(one);
    return runs ? [...runs].map(([name, run]) => [`${path}, ${name}`, run]) : [[path, one]];
  }));
}

export function detectTool(file: ToolFile): Tool | undefined {
  const tool = TOOLS.find((tool) => !tool.onlyByName && detects(tool, file));
  if (tool?.paths || (tool !== undefined && file.files === undefined)) return tool;
  const [first] = runsOf(file)?.values() ?? [], inner = first && detectTool(first);
  return inner && runsOf(file, inner) ? inner : undefined;
}

function readOne(tool: Tool, file: ToolFile, builder: RunBuilder, context: JsonObject): Run {
  const { logLines = [], repeatedKey } = file;
  if (repeatedKey && !(tool.repeatsKeys && file.edition >= 2)) throw repeatedKey;
  if (!detects(tool, file)) throw new Refusal("the file is not in this tool's format");
  tool.read(file, builder);
  if (logLines.length > 0) {
    const skipped = count(logLines.length, "line");
    builder.remarks.warnings.add(`Skipped ${skipped} around the JSON, such as: ${logLines[0]}`);
  }
  for (const [path, value] of contextLeaves(context)) {
    builder.field(`context.${path}`, value, /^(machine|runtimes)\./.test(path) ? "timing" : "all");
  }
  const run = builder.finish();
  if (run.lanes.size + run.failed.size + run.skipped.length > 0) return run;
  throw new Refusal("the file holds no result");
}

/** Refuses a part that is empty, as an interrupted run leaves it, or is in another format. */
function checkIsRun(tool: Tool, file: ToolFile): void {
  if (file.text.trim() === "") {
    throw new Refusal("the file is empty", "Check that the run which writes it finished.");
  }
  if (detects(tool, file)) return;
  throw new Refusal(
    "it is not in this tool's format",
    "Each file or document of a side is taken as a run. Move out any that is not a run.",
  );
}

/** The measurements of `file`. The fields of `context` are added to the file's own. */
export function readRun(
  tool: Tool,
  file: ToolFile,
  remarks: Remarks,
  context: JsonObject = {},
  asked: ReadingHints = {},
): Run {
  const read = (one: ToolFile): Run =>
    readOne(tool, one, new RunBuilder(remarks, one.edition, asked), context);
  try {
    const runs = allRunsOf(file, tool, asked);
    if (runs === undefined) return read(file);
    for (const [name, one] of runs) within(name, () => checkIsRun(tool, one));
    const each = new Map([...runs].map(([name, one]) => [name, within(name, () => read(one))]));
    return each.size === 1 ? [...each.values()][0]! : mergeRuns(each, remarks);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new BadToolFile(`${tool.name}: ${error.message}`, error.advice);
  }
}
