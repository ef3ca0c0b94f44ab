/** Units as tools and people write them, to the base units in which values are compared. */

/** A base unit, and the value in it of one of the unit that was written: `times / per`. */
export interface Unit {
  base: string;
  times: number;
  per: number;
}

const KNOWN = new Map<string, Unit>();

function define(base: string, times: number, per: number, names: string): void {
  for (const name of names.split(" ")) KNOWN.set(name, { base, times, per });
}

define("s", 1, 1e12, "ps");
define("s", 1, 1e9, "ns nsec nsecs nanos nanosecond nanoseconds");
define("s", 1, 1e6, "us µs μs usec usecs micros microsecond microseconds");
define("s", 1, 1e3, "ms msec msecs millis millisecond milliseconds");
define("s", 1, 1, "s sec secs second seconds");
define("s", 60, 1, "min mins minute minutes");
define("s", 3600, 1, "h hr hrs hour hours");
define("s", 86400, 1, "day days");
define("B", 1, 1, "B byte bytes");
define("B", 1e3, 1, "kB KB");
define("B", 1e6, 1, "MB");
define("B", 1e9, 1, "GB");
define("B", 1e12, 1, "TB");
define("B", 1024, 1, "KiB");
define("B", 1024 * 1024, 1, "MiB");
define("B", 1024 * 1024 * 1024, 1, "GiB");
define("B", 1024 * 1024 * 1024 * 1024, 1, "TiB");
define("", 1, 100, "% percent pct");
define("", 1, 1, "ratio fraction share score");
define("ops/s", 1, 1, "Hz hz");
define("requests/s", 1, 1, "rps qps");
define("ops", 1, 1, "op ops");
define("tokens", 1, 1, "t tok toks token tokens");
define("requests", 1, 1, "req reqs request requests");

function known(name: string): Unit | undefined {
  // Case matters only for bytes, where Mb and MB differ.
  return KNOWN.get(name) ?? (/b$/i.test(name) ? undefined : KNOWN.get(name.toLowerCase()));
}

function simple(name: string): Unit {
  return known(name) ?? { base: name, times: 1, per: 1 };
}

/** Whether `text` is a known unit, or a rate with one above or below the line. */
export function isUnit(text: string): boolean {
  return text.split("/").some((part) => known(part.trim()) !== undefined);
}

/** Reads `ms`, `ns/op`, `MB/s`, `ops/ms` and the like. An unknown unit is its own base. */
export function readUnit(text: string): Unit {
  const [top = "", bottom, ...more] = text.split("/").map((part) => part.trim());
  if (bottom === undefined) return simple(top);
  if (more.length > 0) return { base: text.trim(), times: 1, per: 1 };
  const above = simple(top), below = simple(bottom);
  // Every benchmark's value is per operation, whether or not its unit says so.
  if (below.base === "ops") return above;
  return {
    base: `${above.base}/${below.base}`,
    times: above.times * below.per,
    per: above.per * below.times,
  };
}
