/** The tools that score a model or a system. */
import type { Tool } from "../tool.ts";
import { lmEval } from "./lm_eval.ts";
import { mteb } from "./mteb.ts";
import { trecEval } from "./trec_eval.ts";

export const SCORE_TOOLS: readonly Tool[] = [trecEval, mteb, lmEval];
