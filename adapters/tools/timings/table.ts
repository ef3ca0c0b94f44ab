import type { Tool } from "../tool.ts";

export const TIMING_TOOLS: readonly Tool[] = [];
