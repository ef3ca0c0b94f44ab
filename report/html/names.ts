/** Long names, which break between their words and lead with the part that tells them apart. */
import { NameMap } from "../../core/name_map.ts";
import { sharedStart } from "../../core/text.ts";
import { escaped } from "../markup.ts";

/** A shorter name fits its cell, and a shorter start is not worth setting aside. */
const LONG = 24, START = 16;

/**
 * A path up to its last separator, through a template's arguments but short of any parameters. The
 * marks in `0.5` and `threads:8` are no separators.
 */
const PATH = /^(?:[\w:]+<[^[]*>(?=\/))?[\p{L}\p{N}_./:@$+-]*(?:\/|[.:](?!\d))(?=[^:/.])/u;

/** `text`, whose long words are free to break after a separator, or else within camel case. */
export function breakable(text: string): string {
  const words = text.split(/(?<= )/);
  if (words.every(({ length }) => length <= LONG)) return escaped(text);
  return words.map((word) =>
    word.length <= LONG ? escaped(word) : word.split(/(?<=\w[/._]|\w::)(?=[a-z])|(?<=\w)(?=\[)/i)
      .flatMap((part) => part.length > LONG ? part.split(/(?<=[a-z])(?=[A-Z])/) : part)
      .map(escaped).join("<wbr>")
  ).join("");
}

/**
 * If any of `lanes` is long, gives the HTML of each. The start that it shares comes last, faint,
 * unless what is left would be the same for another lane.
 */
export function longNames(lanes: string[]): ((lane: string) => string) | undefined {
  const long = lanes.filter(({ length }) => length > LONG), starts = new NameMap<string>();
  if (long.length === 0) return undefined;
  for (const lane of long) {
    const key = lane.slice(0, START);
    starts.set(key, sharedStart(starts.get(key) ?? lane, lane));
  }
  const parts = (lane: string): [start: string, rest: string] => {
    const shared = lane.length > LONG ? starts.get(lane.slice(0, START))! : "";
    const start = PATH.exec(lane.slice(0, shared.length + 1))?.[0] ?? "";
    return [start, lane.slice(start.length)];
  };
  // The one lane that has each rest, or null if several have it.
  const owners = new NameMap<string | null>();
  for (const lane of long) {
    const [, rest] = parts(lane), owner = owners.get(rest);
    owners.set(rest, owner === undefined || owner === lane ? lane : null);
  }
  return (lane) => {
    const [start, rest] = parts(lane);
    if (start.length < START || owners.get(rest) !== lane) return breakable(lane);
    return `${breakable(rest)} <small>in ${breakable(start)}</small>`;
  };
}
