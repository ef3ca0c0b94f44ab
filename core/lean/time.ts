/** ISO 8601 times with a zone: RFC 3339, a space for `T`, `+0100`, `+01`, and the basic form. */
import { satisfying } from "../members.ts";

const TIME =
  /^(\d{4})(-?)(\d\d)\2(\d\d)[Tt ](\d\d)(?:(:?)(\d\d)(?:\6(\d\d)(?:[.,]\d+)?)?)?(?:[Zz]|([+-])(\d\d)(?::?(\d\d))?)$/;

/** Seconds since 1970, or `undefined` unless `value` names a real date and time with a zone. */
function instant(value: unknown): number | undefined {
  const match = typeof value === "string" ? TIME.exec(value) : null;
  if (match === null) return undefined;
  const part = (group: number): number => Number(match[group] ?? 0);
  const date = new Date(0);
  date.setUTCFullYear(part(1), part(3) - 1, part(4));
  const real = part(1) >= 1 && date.getUTCMonth() === part(3) - 1 &&
    date.getUTCDate() === part(4) &&
    part(5) < 24 && part(7) < 60 && part(8) < 60 && part(10) < 24 && part(11) < 60;
  const zone = (match[9] === "-" ? -1 : 1) * (part(10) * 60 + part(11));
  return real ? date.getTime() / 1000 + (part(5) * 60 + part(7) - zone) * 60 + part(8) : undefined;
}

export function isTime(value: unknown): boolean {
  return instant(value) !== undefined;
}

export const readTime = satisfying<string>("an ISO 8601 date and time with a zone", isTime);

/** The later of two valid times. */
export function later(a: string, b: string): string {
  return instant(b)! > instant(a)! ? b : a;
}
