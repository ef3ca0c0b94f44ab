/** Analyses the change between two small trees. */
import { dirname, join } from "node:path";
import { caseText } from "../../../../core/replay/steps.ts";
import { findChanges } from "../../../../observers/behaviour/project/changes/mod.ts";
import { put, withTempDir } from "../../../support/mod.ts";

/** In `edits`, a text is a file's new content, a pair a replacement, and `null` a deletion. */
export function changed(files, edits, { renames = {}, ...more } = {}) {
  return withTempDir((dir) => {
    const after = { ...files };
    for (const [path, edit] of Object.entries(edits)) {
      after[path] = Array.isArray(edit) ? files[path].replace(...edit) : edit;
    }
    for (const [side, tree] of Object.entries({ base: files, head: after })) {
      for (const [path, text] of Object.entries(tree).filter(([, text]) => text !== null)) {
        Deno.mkdirSync(dirname(join(dir, side, path)), { recursive: true });
        put(dir, join(side, path), text);
      }
    }
    const paths = Object.keys(edits).filter((path) => !Object.values(renames).includes(path))
      .map((path) => ({
        base: renames[path] ?? (path in files ? path : undefined),
        head: after[path] === null ? undefined : path,
      }));
    const python = Deno.env.get("CROSSCHECK_PYTHON");
    return findChanges({
      base: join(dir, "base"),
      head: join(dir, "head"),
      paths,
      python,
      ...more,
    });
  });
}

export const place = ({ path, name }) => `${path}:${name}`;
export const targets = ({ functions }) => functions.map(({ head }) => place(head));
export const gone = (changes) => changes.gone.map(({ base }) => place(base));
export const lines = (found) =>
  found.lines.flatMap(({ probes }) => probes.map((probe) => probe.split(":", 2).join(":")));
export const examples = ({ functions }, name) =>
  functions.find(({ head }) => head.name === name).examples.map((each) => caseText(each.case));
/** The changed lines that no replayed function reaches. */
export const unreached = ({ lines, functions }) =>
  lines.filter((line) => !functions.some((each) => each.lines.includes(line)));
