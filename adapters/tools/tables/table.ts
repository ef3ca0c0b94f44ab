/** Files of no one tool. They come last, as they detect the most. */
import type { Tool } from "../tool.ts";
import { csv } from "./csv.ts";

export const TABLE_TOOLS: readonly Tool[] = [csv];
