/** The observers, by the name that `--observer` takes. */
import type { Observer } from "./observer.ts";
import { olean } from "./olean/mod.ts";
import { replay } from "./replay/mod.ts";

export const OBSERVERS = { replay, olean } satisfies Record<string, Observer>;

export const OBSERVER_NAMES = Object.keys(OBSERVERS) as (keyof typeof OBSERVERS)[];
