/** The one check on what a command will write, made before it does any work. */
import { CannotRun } from "./exit.ts";
import { filesIn, folderOf, statIfPresent } from "./files.ts";
import { ifPossible } from "./if_possible.ts";
import { realPath } from "./real_path.ts";

export interface Output {
  /** The option that names it. */
  flag: string;
  /** `-` is standard output. */
  path: string;
  /** The folder that will be made for it, if that is missing. */
  makes?: string;
}

type Inode = Pick<Deno.FileInfo, "ino" | "dev">;

/** What is the same for every spelling of one file. A device, which loses nothing, has none. */
async function identityOf(path: string, descriptor: 0 | 1): Promise<string | undefined> {
  const inode = ({ dev, ino }: Inode): string => `${dev}:${ino}`;
  if (path === "-") {
    // Deno has no such call of its own, and this module takes as long to load as a comparison.
    const stream = (await import("node:fs")).fstatSync(descriptor);
    return stream.isFile() ? inode(stream) : undefined;
  }
  const info = ifPossible(() => Deno.statSync(path));
  if (info !== undefined && !info.isFile) return undefined;
  if (info?.ino) return inode(info);
  return Deno.build.os === "linux" ? realPath(path) : realPath(path).toLowerCase();
}

/** A command may import or review such a file without its being named, and none writes one. */
const SOURCE_CODE = /\.([cm]?[jt]sx?|pyi?|go|rs|java|kt|rb|php|swift|cs|[ch](pp)?|cc|lean|sh)$/i;

function checkPlace({ flag, path, makes }: Output): void {
  if (SOURCE_CODE.test(path) && statIfPresent(path)?.isFile) {
    throw new CannotRun(
      `${flag} ${path} would overwrite an input, or other source code. Name another file`,
    );
  }
  if (makes !== undefined && statIfPresent(makes)?.isFile) {
    throw new CannotRun(`cannot write in ${makes}: it is a file`);
  }
  if (statIfPresent(path)?.isDirectory) throw new CannotRun(`cannot write ${path}: it is a folder`);
  // Deno may have been given leave to use the file alone, and not its folder.
  const hasFolder = ifPossible(() => statIfPresent(folderOf(path)) !== undefined) ?? true;
  if (!hasFolder && makes === undefined) {
    throw new CannotRun(`cannot write ${path}: no such folder`);
  }
}

function filesAt(path: string): string[] {
  const isFolder = path !== "-" && statIfPresent(path)?.isDirectory;
  return isFolder ? filesIn(path, true).map((name) => `${path}/${name}`) : [path];
}

/** Refuses an output that cannot be written, or that is another output, an input or a file in one. */
export async function checkOutputs(outputs: Output[], inputs: string[]): Promise<void> {
  outputs.filter(({ path }) => path !== "-").forEach(checkPlace);
  const taken = new Map<string | undefined, Output>();
  const folders = new Map(outputs.flatMap(({ flag, makes }) => makes ? [[makes, flag]] : []));
  for (const output of [...[...folders].map(([path, flag]) => ({ flag, path })), ...outputs]) {
    const identity = await identityOf(output.path, 1), other = taken.get(identity);
    if (other !== undefined) {
      const [first, second] = [other, output].map(({ flag, path }) =>
        path === "-" ? "standard output" : `${flag} ${path}`
      );
      throw new CannotRun(`${first} and ${second} are the same file. Give each its own`);
    }
    if (identity !== undefined) taken.set(identity, output);
  }
  for (const input of inputs.flatMap(filesAt)) {
    const output = taken.get(await identityOf(input, 0));
    if (output === undefined || output.path === "-") continue;
    throw new CannotRun(
      `${output.flag} ${output.path} would overwrite an input. Name another file`,
    );
  }
}
