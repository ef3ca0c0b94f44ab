/** The benchmark suites of Rust, .NET, JavaScript and Python, and the formats that collect them. */
import type { Tool } from "../tool.ts";

export const SUITE_TOOLS: readonly Tool[] = [];
