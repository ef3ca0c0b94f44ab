/** Long names, which break between their words and lead with the part that tells them apart. */
import { NameMap } from "../../core/name_map.ts";
import { escaped } from "../markup.ts";

/** A shorter name fits its cell, and a shorter start is not worth setting aside. */
const LONG = 24, START = 16;

/** A path up to its last separator, short of any parameters. A decimal point is no separator. */
const PATH = /^[\p{L}\p{N}_./:@$+-]*(?:[/:]|\.(?!\d))(?=[^:/.])/u;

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

function sharedStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}

/** If any of `lanes` is long, gives the HTML of each. The start that it shares comes last, faint. */
export function longNames(lanes: string[]): ((lane: string) => string) | undefined {
  const starts = new NameMap<string>();
  for (const lane of lanes.filter(({ length }) => length > LONG)) {
    const key = lane.slice(0, START);
    starts.set(key, sharedStart(starts.get(key) ?? lane, lane));
  }
  if (starts.size === 0) return undefined;
  return (lane) => {
    const shared = lane.length > LONG ? starts.get(lane.slice(0, START))! : "";
    const start = PATH.exec(lane.slice(0, shared.length + 1))?.[0] ?? "";
    if (start.length < START) return breakable(lane);
    return `${breakable(lane.slice(start.length))} <small>in ${breakable(start)}</small>`;
  };
}
