/** The part of a policy that says how to read the sides. Each member is absent unless it is given. */
import { float, type Json, type JsonNumber, type JsonObject, toDouble } from "../json/value.ts";
import { LABELS } from "../measure/side.ts";
import { asArray, asNumber, asText, mustBe } from "../shape.ts";
import { listOf, members, renames } from "./members.ts";

/** What the columns of a table are, by their headings. Those not named are worked out. */
export type Columns = {
  names?: string[];
  conditions?: string[];
  metrics?: string[];
  /** From a metric's column to that of its standard deviation. */
  spreads?: Record<string, string>;
  /** The column that tells the items of a data set apart. */
  id?: string;
  ignore?: string[];
};

export type ReadingPolicy = {
  columns?: Columns;
  /** Exit codes that are intended. */
  exit_codes?: { lane: string; accept: number[] }[];
  /** By label: where in the JSON its numbers are, their factor, and the one lane to take. */
  sides?: Record<string, { root?: string; scale?: JsonNumber; lane?: string }>;
};

export const READING_MEMBERS = ["columns", "exit_codes", "sides"];

function columns(value: Json, path: string): Columns {
  const lists = ["names", "conditions", "metrics", "ignore"];
  const given = members(value, path, [...lists, "spreads", "id"]);
  return Object.fromEntries(
    Object.entries(given).map(([key, member]) => {
      const at = `${path}.${key}`;
      if (lists.includes(key)) return [key, listOf(member, at, asText)];
      return [key, key === "id" ? asText(member, at) : renames(member, at)];
    }),
  );
}

function exitCodes(value: Json, path: string): { lane: string; accept: number[] } {
  const { lane = "*", accept } = members(value, path, ["lane", "accept"]);
  const code = (item: Json, at: string): number =>
    Number.isSafeInteger(item) ? item as number : mustBe("a whole number", item, at);
  return {
    lane: asText(lane, `${path}.lane`),
    accept: listOf(asArray(accept, `${path}.accept`), `${path}.accept`, code),
  };
}

function sides(value: Json, path: string): ReadingPolicy["sides"] {
  const given = members(value, path, [...LABELS]);
  return Object.fromEntries(
    Object.entries(given).map(([label, side]) => {
      const at = `${path}.${label}`;
      const { root, scale, lane } = members(side, at, ["root", "scale", "lane"]);
      const factor = scale === undefined ? undefined : toDouble(asNumber(scale, `${at}.scale`));
      if (factor !== undefined && factor <= 0) mustBe("above 0", scale, `${at}.scale`);
      return [label, {
        ...root !== undefined && { root: asText(root, `${at}.root`) },
        ...lane !== undefined && { lane: asText(lane, `${at}.lane`) },
        ...factor !== undefined && { scale: float(factor) },
      }];
    }),
  );
}

export function readReadingPolicy(file: JsonObject): ReadingPolicy {
  const codes = listOf(file.exit_codes, "policy.exit_codes", exitCodes);
  return {
    ...file.columns !== undefined && { columns: columns(file.columns, "policy.columns") },
    ...codes.length > 0 && { exit_codes: codes },
    ...file.sides !== undefined && { sides: sides(file.sides, "policy.sides") },
  };
}
