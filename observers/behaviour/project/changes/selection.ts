/** Narrows a change to the paths and functions that the user named. */
import { posix } from "node:path";
import { languageOf } from "./roles.ts";
import type { Place } from "./types.ts";

interface Item {
  text: string;
  path: string;
  name?: string;
}

export class Selection {
  readonly #items: Item[];
  readonly #matched = new Set<Item>();

  constructor(only: string[] = []) {
    this.#items = only.map((text) => {
      const [, file = "", name] = /^(.*):([^:/]+)$/.exec(text) ?? [];
      const named = languageOf(file) !== undefined;
      return { text, path: posix.join(named ? file : text, "."), name: named ? name : undefined };
    });
  }

  /** The functions that were named. */
  get places(): Place[] {
    return this.#items.flatMap(({ path, name }) => name === undefined ? [] : [{ path, name }]);
  }

  get unmatched(): string[] {
    return this.#items.filter((item) => !this.#matched.has(item)).map(({ text }) => text);
  }

  /** Whether a path, or a name in it, is selected. A class selects its methods. */
  has(path: string, name?: string): boolean {
    const found = this.#items.filter((item) =>
      item.name === undefined
        ? item.path === "." || `${path}/`.startsWith(`${item.path}/`)
        : item.path === path && `${name}.`.startsWith(`${item.name}.`)
    );
    found.forEach((item) => this.#matched.add(item));
    return found.length > 0 || this.#items.length === 0;
  }

  /** Whether a file is selected, or some function in it. */
  touches(path: string): boolean {
    return this.has(path) || this.places.some((place) => place.path === path);
  }
}
