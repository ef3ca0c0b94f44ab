/** The one scrubber, for all that is gathered, before it is hashed, stored or sent. */
import { dirname, join } from "node:path";
import { MIB } from "../core/limits.ts";
import { isForSecrets } from "../core/secrets/files.ts";
import {
  type KnownSecret,
  secretsOfCommand,
  secretsOfText,
  secretsOfVariable,
} from "../core/secrets/known.ts";
import { scrubberOf } from "../core/secrets/scrub.ts";
import { ifPossible } from "./if_possible.ts";
import { mayUse } from "./permissions.ts";

const SETTINGS = /^(\w+_)?(settings|config|constants|secrets|credentials)\.\w+$/;

/** The environment's secrets, if it may be read, and those that are written in `commands`. */
export function secretsAtHand(...commands: string[]): KnownSecret[] {
  const variables = mayUse({ name: "env" }) ? Object.entries(Deno.env.toObject()) : [];
  return [
    ...variables.flatMap(([name, value]) => secretsOfVariable(name, value)),
    ...commands.flatMap(secretsOfCommand),
  ];
}

/** The names of the variables that hold a secret. */
export function secretVariables(): string[] {
  return Object.entries(Deno.env.toObject()).flatMap(([name, value]) =>
    secretsOfVariable(name, value).length > 0 ? name : []
  );
}

/** Runs `work` with these variables unset, so that no program that it starts gets them. */
export async function withoutVariables<T>(names: string[], work: () => Promise<T>): Promise<T> {
  const hidden = Object.entries(Deno.env.toObject()).filter(([name]) => names.includes(name));
  for (const [name] of hidden) Deno.env.delete(name);
  try {
    return await work();
  } finally {
    for (const [name, value] of hidden) Deno.env.set(name, value);
  }
}

/** The secrets that `files` name, and the settings beside them or in `folders`, which their code may read. */
export function secretsAround(files: string[], folders: string[]): KnownSecret[] {
  const beside = [...new Set([...files.map((path) => dirname(path)), ...folders])].flatMap((
    folder,
  ) =>
    (ifPossible(() => [...Deno.readDirSync(folder)]) ?? [])
      .filter(({ name }) => isForSecrets(name) || SETTINGS.test(name))
      .map(({ name }) => join(folder, name))
  );
  return [...new Set([...files, ...beside])].flatMap((path) => {
    const info = ifPossible(() => Deno.statSync(path));
    const text = info?.isFile && info.size <= MIB && ifPossible(() => Deno.readTextFileSync(path));
    return text ? secretsOfText(text, path) : [];
  });
}

/** Masks the secrets at hand, and whatever a text itself shows to be a secret. */
export function scrubber(...commands: string[]): (text: string) => string {
  return scrubberOf(secretsAtHand(...commands));
}
