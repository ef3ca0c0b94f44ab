/** Commands that reports and messages suggest, quoted so that they can be pasted into a shell. */

/** How every suggested command starts. */
export const CLI = "deno run -R cli.ts";

/** `text` as one word of a POSIX shell command. */
export function shellWord(text: string): string {
  return /^[\w./:@%+=,-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A path as one word that cannot be taken for an option. */
export function shellPath(path: string): string {
  return shellWord(path.startsWith("-") ? `./${path}` : path);
}
