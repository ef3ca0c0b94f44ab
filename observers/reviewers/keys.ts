/** The providers' keys, which must reach nothing that is written or sent. */
import { PROVIDERS } from "./providers.ts";

/** A shorter value is a stand-in for a local server, and may well occur in any text. */
const SHORTEST_KEY = 8;

/** The providers' keys that the environment holds. */
export function keysAtHand(keyEnv?: string): string[] {
  return [keyEnv ?? [], Object.values(PROVIDERS).map((it) => it.keyEnv)].flat()
    .map((name) => Deno.env.get(name)?.trim() ?? "").filter((key) => key.length >= SHORTEST_KEY);
}
