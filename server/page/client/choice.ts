/** What the user has chosen: files by their field, and the other fields' values. */
import type { InputElement } from "./dom.ts";
import { find, findAll } from "./elements.ts";

/** A file as it was when it was chosen. One with a `problem` stands empty in a request. */
export interface Held {
  file: File;
  problem?: string;
  /** The browser's handle on it, which cannot be read once the file has changed. */
  original?: File;
}

export type Files = Map<string, Held>;

export function sideFields(): string[] {
  return findAll<InputElement>("#sides input").map(({ name }) => name);
}

export function settings(): InputElement[] {
  return findAll<InputElement>("#form [name]:not([type=file])");
}

export function valueOf({ type, checked, value }: InputElement): string {
  return type === "checkbox" ? checked ? "1" : "" : value.trim();
}

export function setValues(values: string[]): void {
  for (const [index, input] of settings().entries()) {
    if (input.type === "checkbox") input.checked = Boolean(values[index]);
    else input.value = values[index] ?? "";
  }
}

/** The names in `text`, between commas. One that has a comma stands in quotes, with any quote doubled. */
export function listIn(text: string): string[] {
  return [...text.matchAll(/\s*(?:"((?:[^"]|"")*)"\s*(?=,|$)|([^,]+))/g)]
    .map(([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare!.trim()).filter(Boolean);
}

export function listText(names: string[]): string {
  return names.map((name) => /[,"]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name).join(
    ", ",
  );
}

/** Why the server would not take so many bytes, if it would not. */
export function excess(bytes: number): string | undefined {
  const limit = Number(find("#form").dataset.limit);
  const size = (amount: number): string => `${Number((amount / 2 ** 20).toPrecision(3))} MiB`;
  if (bytes <= limit) return undefined;
  return `${size(bytes)}, and this server takes ${size(limit)} at once. ` +
    "Use the command line, or start the server with a larger --max-body.";
}

export async function hold(file: File): Promise<Held> {
  const unusable = (problem: string): Held => ({ file: new File([], file.name), problem });
  const tooLarge = excess(file.size);
  if (tooLarge) return unusable(`It is ${tooLarge}`);
  try {
    return { file: new File([await file.arrayBuffer()], file.name), original: file };
  } catch {
    return unusable(
      "It cannot be read. If it is a folder, give a file in it, or use the command line.",
    );
  }
}

/** The names of the files that have changed or gone since they were chosen. */
export async function outdated(files: Files): Promise<string[]> {
  const names: string[] = [];
  for (const { file, original } of files.values()) {
    await original?.slice(0, 1).arrayBuffer().catch(() => names.push(file.name));
  }
  return names;
}

/** Puts `added` in the field `aimed` and the sides after it, or else in the free sides. */
export function place(files: Files, added: Held[], aimed?: string): void {
  const sides = sideFields();
  const room = aimed === undefined
    ? sides.filter((field) => !files.has(field))
    : sides.includes(aimed)
    ? sides.slice(sides.indexOf(aimed))
    : [aimed];
  if (added.length > room.length) {
    throw new Error(`There is room there for ${room.length} of these ${added.length} files.`);
  }
  added.forEach((held, index) => files.set(room[index]!, held));
}

/** Moves two or more sides up to fill any gap, so that their letters are the report's. */
export function closeGaps(files: Files): void {
  const fields = sideFields(), sides = fields.flatMap((field) => files.get(field) ?? []);
  if (sides.length < 2) return;
  for (const field of fields) files.delete(field);
  place(files, sides);
}

export function requestOf(files: Files, tolerance: string | undefined): FormData {
  const body = new FormData(), fields = sideFields();
  const tooLarge = excess([...files.values()].reduce((sum, { file }) => sum + file.size, 0));
  if (tooLarge) throw new Error(`Together the files are ${tooLarge}`);
  fields.flatMap((field) => files.get(field) ?? [])
    .forEach(({ file }, index) => body.set(fields[index]!, file));
  for (const [field, { file }] of files) if (!fields.includes(field)) body.set(field, file);
  for (const input of settings()) {
    const value = input.name === "tolerance" ? tolerance : valueOf(input);
    if (value) {
      body.set(input.name, "list" in input.dataset ? JSON.stringify(listIn(value)) : value);
    }
  }
  return body;
}
