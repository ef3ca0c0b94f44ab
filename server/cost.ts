/** What a request may cost: when it is refused, and when it must wait its turn among the costly. */
import { getHeapStatistics } from "node:v8";
import { type Admit, SPLIT_HINT, tooManyRows } from "../api/operation.ts";
import { MIB } from "../core/limits.ts";
import { Problem } from "./problem.ts";

/** From these sizes on, a body, or a document that is parsed whole, is worth the start of a worker. */
export const LARGE_BODY = MIB, LARGE_DOCUMENT = 128 * 1024;

/** So are this many rows, where judging a row takes as long as holding so many patterns against it. */
const MANY_ROWS = 2000, PATTERNS_PER_ROW = 100;

/** Judging so many of a row's rounds takes as long as a row does. */
const ROUNDS_PER_ROW = 25;

/** The heap that reading may take for a value, and for one that ends a line, which may be a lane. */
const VALUE_BYTES = 160, LINE_BYTES = 640;

export const HEAP_BYTES: number = getHeapStatistics().heap_size_limit;

/** Stops work that has turned out costly, so that it can begin again in its turn. */
export class Costly extends Error {}

export function outOfMemory(what: string): Problem {
  return new Problem(
    413,
    `${what} needs more than the server's ${Math.round(HEAP_BYTES / MIB)} MiB of memory. ` +
      "Split it, or use the command line.",
  );
}

export function admitting(maxRows: number, costly: () => void): Admit {
  return ({ rows, patterns, rounds = 0 }) => {
    if (rows > maxRows) {
      throw new Problem(413, `The comparison ${tooManyRows(rows, maxRows)}. ${SPLIT_HINT}`);
    }
    const forRounds = Math.floor(rounds / ROUNDS_PER_ROW);
    if (rows + forRounds > maxRows) {
      throw new Problem(
        413,
        `With a row for each ${ROUNDS_PER_ROW} values of its rounds, the comparison ` +
          `${tooManyRows(rows + forRounds, maxRows)}. Use the command line.`,
      );
    }
    if (rows * (1 + patterns / PATTERNS_PER_ROW) + forRounds > MANY_ROWS) costly();
  };
}

/** By the byte that ends a value. A backslash may begin a line break in a JSON string. */
const WEIGHTS = new Uint16Array(256);
for (const mark of ",;\t[{") WEIGHTS[mark.charCodeAt(0)] = VALUE_BYTES;
for (const mark of "\r\n\\") WEIGHTS[mark.charCodeAt(0)] = LINE_BYTES;

/**
 * Counts a document's values by their separators, and refuses it before they fill the heap: rows
 * are known only once it is parsed. Of a chain that `streams` only the strings count, which
 * may seal a tool's file.
 */
export function valueCounter(name: string, streams: boolean): (slice: Uint8Array) => void {
  let weight = 0, inValue = false, inString = false, escaped = false;
  return (slice) => {
    for (let at = 0; at < slice.length; at++) {
      const byte = slice[at]!;
      if (byte === 0x22 && !escaped) inString = !inString;
      escaped = byte === 0x5c && !escaped;
      if (WEIGHTS[byte] === 0) inValue ||= byte > 0x20;
      else if (inValue) {
        inValue = false;
        if (inString || !streams) weight += WEIGHTS[byte]!;
      }
    }
    if (weight > HEAP_BYTES) throw outOfMemory(`Reading ${name}`);
  };
}
