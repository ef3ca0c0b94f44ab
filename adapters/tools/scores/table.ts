import type { Tool } from "../tool.ts";

export const SCORE_TOOLS: readonly Tool[] = [];
