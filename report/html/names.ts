/** Long names, which break between their words and lead with the part that tells them apart. */
import { NameMap } from "../../core/name_map.ts";
import { escaped } from "../markup.ts";

/** A shorter name fits its cell, and a shorter start is not worth setting aside. */
const LONG = 24, START = 16;

/** A path's last separator, before any list of parameters. A decimal point is none. */
const PATH = /^[^[(]*(?:[/:]|\.(?!\d))(?=[^:/.])/s;

/** `text`, free to break after its separators and between the words of camel case. */
export function breakable(text: string): string {
  if (text.length <= LONG) return escaped(text);
  return text.split(/(?<=\w[/._]|\w::)(?=[a-z])|(?<=\w)(?=[[(])/i)
    .flatMap((part) => part.length > LONG ? part.split(/(?<=[a-z])(?=[A-Z])/) : part)
    .map(escaped).join("<wbr>");
}

function sharedStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}

/** Gives the HTML of any of `lanes`. What it shares with its like goes, faint, under the rest. */
export function laneNames(lanes: string[]): (lane: string) => string {
  const starts = new NameMap<string>();
  for (const lane of lanes.filter(({ length }) => length > LONG)) {
    const key = lane.slice(0, START);
    starts.set(key, sharedStart(starts.get(key) ?? lane, lane));
  }
  return (lane) => {
    const shared = lane.length > LONG ? starts.get(lane.slice(0, START))! : "";
    const start = PATH.exec(lane.slice(0, shared.length + 1))?.[0] ?? "";
    if (start.length < START) return breakable(lane);
    return `<span class="name"><small>${breakable(start)}</small><span>${
      breakable(lane.slice(start.length))
    }</span></span>`;
  };
}
