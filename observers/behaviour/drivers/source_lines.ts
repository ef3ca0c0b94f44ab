/** Turns the lines of TypeScript as it runs, without its types, back into those of its source. */
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { run } from "../../../host/process.ts";
import { projectFlags } from "./launch.ts";
import { environment } from "./limits.ts";
import type { Answer } from "./types.ts";

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

type LineMap = (number | undefined)[];

/** The third number of each segment of a source map is a step in the source's lines. */
function lineMap(code: string[], mappings: string): LineMap {
  let line = 1;
  const step = (segment: string): number | undefined => {
    const digits = segment.match(/[g-z0-9+/]*[A-Za-f]/g)?.[2];
    if (digits === undefined) return undefined;
    const number = [...digits].reduceRight(
      (sum, digit) => sum * 32 + BASE64.indexOf(digit) % 32,
      0,
    );
    return line += (number & 1 ? -1 : 1) * (number >> 1);
  };
  // Code may follow a comment that stood on an earlier line.
  return mappings.split(";").map((segments, at) =>
    segments.split(",").map(step).at(/^\s*\/?\*/.test(code[at] ?? "") ? -1 : 0)
  );
}

export class SourceLines {
  readonly #root: string;
  readonly #maps = new Map<string, LineMap>();

  constructor(root: string) {
    this.#root = root;
  }

  async #read(path: string): Promise<LineMap> {
    const flags = ["--source-map=inline", ...projectFlags(path)];
    const { stdout } = await run([Deno.execPath(), "transpile", ...flags, path], environment());
    const code = Buffer.from(stdout).toString();
    const encoded = /sourceMappingURL=data:\S*base64,(\S+)\s*$/.exec(code)?.[1];
    if (!encoded) return [];
    return lineMap(
      code.split("\n"),
      JSON.parse(Buffer.from(encoded, "base64").toString()).mappings,
    );
  }

  /** A line that cannot be traced to its source is left out. */
  async restore(answers: Answer[]): Promise<Answer[]> {
    for (const answer of answers.filter(({ reached }) => reached)) {
      const places = new Set<string>();
      for (const place of answer.reached!) {
        const [, file, line, within = ""] = /^(.*\.(?:[cm]?ts|[jt]sx)):(\d+)(:\d+)?$/.exec(place) ??
          [];
        if (file && !this.#maps.has(file)) {
          this.#maps.set(file, await this.#read(join(this.#root, file)));
        }
        const original = file && this.#maps.get(file)![Number(line) - 1];
        if (!file || original) places.add(file ? `${file}:${original}${within}` : place);
      }
      answer.reached = [...places];
    }
    return answers;
  }
}
