/** Finds the lines of a tree that calls have newly reached, from V8's block coverage. */
import { relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { post, runningText } from "./inspector.mjs";
import { OPENED, scripts } from "./loading.mjs";

export class Lines {
  places = new Map();
  seen = new Set();

  constructor(root) {
    this.root = root;
    this.prefix = pathToFileURL(root).href.replace(/\/?$/, "/");
  }

  /** Only code that is compiled after this counts its blocks. */
  async start() {
    await post("Profiler.enable");
    await post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  /** The name of the place at each offset of a script, and where its lines of code start. */
  async placesOf({ url }) {
    const text = scripts.get(url) ?? await runningText(url);
    const path = relative(this.root, fileURLToPath(url.replace(OPENED, ""))).replaceAll("\\", "/");
    // Transpiled code may start on the last line of the comment before it.
    const blanked = text.replace(
      /^[ \t]*\/?\*.*?\*?\/(?<=\*\/)/gm,
      ({ length }) => " ".repeat(length),
    );
    let offset = 0;
    return blanked.split("\n").flatMap((code, at) => {
      const start = offset + code.search(/\S/);
      offset += code.length + 1;
      const idle = /^\s*($|\/\/|\/?\*|[\])};,]+\s*$)/.test(code);
      return idle ? [] : [{ start, end: offset, name: `${path}:${at + 1}` }];
    });
  }

  reading() {
    return post("Profiler.takePreciseCoverage");
  }

  /** The places reached since the last reading that are not yet in `seen`. */
  async take() {
    const { result } = await this.reading(), found = new Set();
    for (const script of result) {
      const { url, scriptId, functions } = script;
      if (!url.startsWith(this.prefix) || url.includes("/node_modules/", this.prefix.length - 1)) {
        continue;
      }
      if (!this.places.has(scriptId)) this.places.set(scriptId, await this.placesOf(script));
      // An inner range comes after those around it, and overrules them.
      const ranges = functions.flatMap(({ ranges }) => ranges)
        .sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
      const open = [];
      let next = 0;
      const ran = (offset) => {
        while (ranges[next]?.startOffset <= offset) open.push(ranges[next++]);
        while (open.at(-1)?.endOffset <= offset) open.pop();
        return open.at(-1)?.count > 0;
      };
      for (const { start, end, name } of this.places.get(scriptId)) {
        if (ran(start)) found.add(name);
        // A branch within a line counts too.
        const edges = [];
        for (let at = next; ranges[at]?.startOffset < end; at++) edges.push(ranges[at].startOffset);
        for (const edge of edges) if (ran(edge)) found.add(name).add(`${name}:${edge - start}`);
      }
    }
    return [...found].filter((name) => !this.seen.has(name));
  }
}
