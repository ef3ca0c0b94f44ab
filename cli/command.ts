/** What a command is, how it ends, and how its arguments are read. */
import { CannotRun } from "../host/exit.ts";

/** A switch, an option with one value, or one that may be repeated. */
export type OptionKind = "switch" | "value" | "list";

export interface Command {
  help: string;
  /** The least and the most operands. */
  operands: [number, number];
  options: Record<string, OptionKind>;
  run(args: Arguments): number | Promise<number>;
}

/** A command's words. `parseArgs` is not used: see `core/sha256.ts` on loading `node:` modules. */
export class Arguments {
  readonly operands: string[] = [];
  readonly #values = new Map<string, string[]>();

  constructor(words: string[], options: Command["options"]) {
    if (words.some((word) => /^(--[^=]+=)?$/.test(word))) {
      throw new CannotRun("an argument is empty, perhaps from an unset variable");
    }
    const rest = [...words];
    for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
      if (word === "--") this.operands.push(...rest.splice(0));
      else if (word === "-" || !word.startsWith("-")) this.operands.push(word);
      else this.#option(word, rest, options);
    }
  }

  #option(word: string, rest: string[], options: Command["options"]): void {
    const [, name = "", attached] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (!Object.hasOwn(options, name)) throw new CannotRun(`unknown option ${word}`);
    const kind = options[name];
    if (kind === "switch" && attached !== undefined) {
      throw new CannotRun(`--${name} takes no value`);
    }
    if (kind === "value" && this.has(name)) throw new CannotRun(`--${name} is given twice`);
    const value = kind === "switch"
      ? ""
      : attached ?? (rest[0]?.startsWith("--") ? undefined : rest.shift());
    if (value === undefined) throw new CannotRun(`--${name} needs a value`);
    this.#values.set(name, [...this.list(name), value]);
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  value(name: string): string | undefined {
    return this.list(name)[0];
  }

  list(name: string): string[] {
    return this.#values.get(name) ?? [];
  }

  /** The value of an option that must be one of `choices`. */
  choice<T extends string>(name: string, choices: readonly T[]): T | undefined {
    const value = this.value(name), chosen = choices.find((choice) => choice === value);
    if (value === chosen) return chosen;
    throw new CannotRun(`--${name} must be one of ${choices.join(", ")}, not ${value}`);
  }
}
