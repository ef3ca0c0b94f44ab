/** What to tell someone whose file no tool reads, going by what it seems to be. */

/** A sign in the text, what such a file is, and what to do instead. */
type Advice = [sign: RegExp, what: string, remedy: string];

const ADVICE: Advice[] = [
  [/^# JMH version: /m, "JMH's console output", "Run JMH with -rf json, and give that file."],
];

export function adviceFor(text: string): { what: string; remedy: string } | undefined {
  const opening = text.slice(0, 65_536);
  const [, what, remedy] = ADVICE.find(([sign]) => sign.test(opening)) ?? [];
  return what === undefined ? undefined : { what, remedy: remedy! };
}
