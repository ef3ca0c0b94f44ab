/** Every benchmark tool whose files are read as they are. The first that detects a file takes it. */
import { NEWER } from "../../core/edition.ts";
import type { Json } from "../../core/json/value.ts";
import { brief } from "../../core/json/writer.ts";
import { Refusal } from "../../core/refusal.ts";
import { SCORE_TOOLS } from "./scores/table.ts";
import { SUITE_TOOLS } from "./suites/table.ts";
import { TABLE_TOOLS } from "./tables/table.ts";
import { TIMING_TOOLS } from "./timings/table.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: readonly Tool[] = [
  ...TIMING_TOOLS,
  ...SUITE_TOOLS,
  ...SCORE_TOOLS,
  ...TABLE_TOOLS,
];

/** The tool that a stored document names at `path`. */
export function toolNamed(name: Json | undefined, path: string): Tool {
  const tool = TOOLS.find((known) => known.name === name);
  if (tool !== undefined) return tool;
  throw new Refusal(
    `${path} must be the name of a known tool, but is ${brief(name)}`,
    `It may have been ${NEWER}.`,
  );
}
