/** The one scrubber, for all that is gathered, before it is hashed, stored or sent. */
import { scrubberOf } from "../core/secrets/scrub.ts";

const SECRET_NAME = /key|token|secret|passw/i;

/** Masks the environment's secrets, and those that are written in `commands`. */
export function scrubber(...commands: string[]): (text: string) => string {
  const written = commands.flatMap((it) => [...it.matchAll(/([\w-]+)=(\S+)/g)])
    .map(([, name, value]) => [name!, value!] as const);
  const known = [...Object.entries(Deno.env.toObject()), ...written]
    .filter(([name, value]) => SECRET_NAME.test(name) && value.length >= 8);
  return scrubberOf(known.map(([, value]) => value));
}
