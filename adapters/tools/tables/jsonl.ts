/** Per-example results as JSON Lines: an object a line, with an id and a score. */
import { isObject, type JsonObject } from "../../../core/json/value.ts";
import { describe } from "../../../core/measure/quantity.ts";
import type { Tool } from "../tool.ts";
import { EXPECTED, ID, isMeasured, keyOf, PREDICTED } from "./headings.ts";
import { sheetOfRecords } from "./sheet.ts";
import { readWide } from "./wide.ts";

/** What is left of a damaged chain must never pass for results. */
const OF_A_CHAIN =
  /^(schema|payload|signature|(prev|previous|self|chain|receipt|row)_?hash|hash|prev)$/;

export const jsonl: Tool = {
  name: "jsonl",
  detect({ values, edition }) {
    if (edition < 2 || values.length < 2 || !values.every(isObject)) return false;
    const written = Object.keys(values[0]!), keys = written.map(keyOf);
    const has = (name: RegExp): boolean => keys.some((key) => name.test(key));
    const scored = written.some((key) => isMeasured(key) && describe(key, "").kind !== "timing");
    return has(ID) && !has(OF_A_CHAIN) && (scored || (has(PREDICTED) && has(EXPECTED)));
  },
  read: ({ values }, run) => readWide(sheetOfRecords(values as JsonObject[]), run),
};
