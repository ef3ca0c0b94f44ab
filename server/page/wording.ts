/** Advice for the command line, said in terms of the page's own controls. */

const REWORDINGS: [RegExp, string][] = [
  [/; --waive (.+?) overrides that/, "; waiving $1 overrides that"],
  [/--lane OLD --lane NEW, or (a policy's aliases),/, "$1"],
  [/, add --as json\./, ", choose “Compare its numbers”."],
  [/(seems to be [^;]+); it is neither JSON nor .*? begins "(?:[^"\\]|\\.)*"/, "$1"],
  [/Give the [^.]*\bfolder\b.*$/, "$& Only the command line reads a folder."],
  [/must be adapted first, with its/, "needs its"],
  [/ Add --(context|inputs) .*$/, " Choose what it needs under Options."],
  [/ with --policy and a file such as/, " under Options, with a policy file such as"],
  [/Give it to .* as --(policy|context)\./, "Choose it under Options, as the $1."],
  [/, or put them in a payload and run seal/, ""],
];

export function forThePage(advice: string): string {
  return REWORDINGS.reduce((text, [flags, controls]) => text.replace(flags, controls), advice);
}
