/** Verifies every document under a folder. */
import { RULES } from "../core/chain/kinds.ts";
import { type Input, parse, toBytes } from "../core/json/encoding.ts";
import { sortByCodePoint } from "../core/json/string.ts";
import { string, tableOf } from "../core/members.ts";
import { grouped } from "../core/name_map.ts";
import { attempt, invalid } from "../core/refusal.ts";
import type { Audited } from "../core/verdict/intact.ts";
import type { Admit, Operation } from "./operation.ts";
import { holdsNoEvidence } from "./read/classify.ts";
import { feedChain, type FeedFile, JSON_FILE } from "./read/folder_chain.ts";
import { type ByteSink, readWhole } from "./read/source.ts";
import { VERIFY } from "./verify.ts";
import { finish, type Work } from "./work.ts";

type Checked = Audited["documents"][number];

/** The documents in `paths`, which lie side by side in `folder`. */
function* documentsIn(
  folder: string,
  paths: string[],
  feedFile: FeedFile,
  admit?: Admit,
): Work<Checked[]> {
  const each: Checked[] = [];
  for (const path of paths) {
    const source = { feed: (sink: ByteSink) => feedFile(path, sink) };
    const result = yield* VERIFY.run([source], {}, admit);
    const isForeign = result.kind === "unknown" &&
      attempt(() => holdsNoEvidence(finish(readWhole(source)))) === true;
    if (!isForeign) each.push({ path, ...result });
  }
  // Files that go on from one another are one chain. Where two start afresh, each stands alone.
  const links = each.filter(({ kind }) => Object.hasOwn(RULES, kind));
  const starts = links.filter((it) => it.valid || it.reason !== "link broken at receipt 0");
  if (links.length < 2 || starts.length > 1) return each;
  const files = links.map(({ path }) => path);
  const feed = (sink: ByteSink): void => feedChain(files, feedFile, sink);
  const chain = yield* VERIFY.run([{ feed }], {}, admit), joined = new Set(links);
  // A file that could not be read comes first, as it may be why the chain breaks.
  return [...each.filter((it) => !joined.has(it)), { path: folder || "./", files, ...chain }];
}

export function* audit(paths: string[], feedFile: FeedFile, admit?: Admit): Work<Audited> {
  const sorted = sortByCodePoint(paths), documents: Checked[] = [];
  const folders = grouped(
    sorted.filter((path) => JSON_FILE.test(path)),
    (path) => path.replace(/[^/]*$/, ""),
  );
  for (const [folder, own] of folders) {
    for (const document of yield* documentsIn(folder, own, feedFile, admit)) {
      documents.push(document);
    }
  }
  const read = new Set(documents.flatMap(({ path, files }) => files ?? path));
  return {
    valid: documents.length > 0 && documents.every(({ valid }) => valid),
    documents,
    passedOver: sorted.filter((path) => !read.has(path)),
  };
}

function auditFiles(files: Record<string, Input>, admit?: Admit): Work<Audited> {
  return audit(Object.keys(files), (path, sink) => sink.push(toBytes(files[path]!), true), admit);
}

export const VERIFY_FOLDER: Operation<object, Audited> = {
  name: "verify folder",
  summary: "Check that every document among many files is intact",
  operands: { files: "an object with the text of each file under its path" },
  required: 1,
  parameters: {},
  *run([source], _, admit): Work<Audited> {
    try {
      return yield* auditFiles(tableOf(string)(parse(yield* readWhole(source!)), "files"), admit);
    } catch (error) {
      return {
        valid: false,
        documents: [{ path: "./", kind: "unknown", ...invalid(error) }],
        passedOver: [],
      };
    }
  },
};

/**
 * Verifies every document among `files`, which are by path. The receipt files of one folder that go on
 * from one another are one chain, and a file that holds no evidence is passed over.
 *
 * @example
 * ```ts
 * import { verifyFolder } from "@receipts/crosscheck";
 *
 * const audit = verifyFolder({ "may/a.json": await Deno.readFile("examples/a.synthetic.json") });
 * for (const { path, valid } of audit.documents) console.log(path, valid);
 * ```
 */
export function verifyFolder(files: Record<string, Input>): Audited {
  return finish(auditFiles(files));
}
