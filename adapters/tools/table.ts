/** Every benchmark tool whose files are read as they are. The first that detects a file takes it. */
import { SCORE_TOOLS } from "./scores/table.ts";
import { TIMING_TOOLS } from "./timings/table.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: readonly Tool[] = [...TIMING_TOOLS, ...SCORE_TOOLS];
