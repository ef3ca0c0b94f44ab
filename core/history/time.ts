/** The times of runs, as people and tools write them. */
import { Refusal } from "../refusal.ts";

const WRITTEN =
  /^(\d{4})[-/](\d\d)[-/](\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** `text` as an entry stores it, if it is a date or counts from 1970. A time without a zone is in UTC. */
export function timeIn(text: string): string | undefined {
  const [, year, month, day, clock = "00:00", zone = ""] = WRITTEN.exec(text.trim()) ?? [];
  const offset = /\d/.test(zone) ? `${zone.slice(0, 3)}:${zone.slice(3).slice(-2) || "00"}` : "Z";
  const counted = /^\d{10}(\d{3}|\.\d+)?$/.test(text)
    ? Number(text) * (Number(text) < 1e11 ? 1000 : 1)
    : NaN;
  const time = year === undefined
    ? counted
    : Date.parse(`${year}-${month}-${day}T${clock}${offset}`);
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

export function isoTime(text: string): string {
  const time = timeIn(text);
  if (time !== undefined) return time;
  throw new Refusal(
    `${JSON.stringify(text.slice(0, 40))} is not a time`,
    "Write it as 2026-01-31 or 2026-01-31T23:59Z.",
  );
}
