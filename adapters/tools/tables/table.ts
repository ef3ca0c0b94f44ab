/** Tables, and files of no one tool. They come last, as they detect the most. */
import type { Tool } from "../tool.ts";
import { benchmarkDotNetCsv } from "./benchmarkdotnet_csv.ts";
import { csv } from "./csv.ts";
import { hyperfineCsv } from "./hyperfine_csv.ts";
import { jmhCsv } from "./jmh_csv.ts";
import { json } from "./json.ts";
import { jsonl } from "./jsonl.ts";

export const TABLE_TOOLS: readonly Tool[] = [
  jmhCsv,
  hyperfineCsv,
  benchmarkDotNetCsv,
  csv,
  jsonl,
  json,
];
