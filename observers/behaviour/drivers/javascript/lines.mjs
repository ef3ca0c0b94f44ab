/** Finds the lines of a tree that calls have newly reached, from V8's block coverage. */
import inspector from "node:inspector";
import { relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { scripts } from "./loading.mjs";

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** For each line of the code that runs, its line in the source, from an inline source map. */
function sourceLines(url) {
  const encoded = /^data:.*;base64,(.*)/.exec(url ?? "")?.[1];
  if (!encoded) return undefined;
  let line = 1;
  return JSON.parse(atob(encoded)).mappings.split(";").map((segments) =>
    segments.split(",").map((segment) => {
      const digits = segment.match(/[g-z0-9+/]*[A-Za-f]/g)?.[2];
      if (digits === undefined) return undefined;
      const number = [...digits].reduceRight((sum, d) => sum * 32 + BASE64.indexOf(d) % 32, 0);
      return line += (number & 1 ? -1 : 1) * (number >> 1);
    })[0]
  );
}

export class Lines {
  session = new inspector.Session();
  places = new Map();
  seen = new Set();

  constructor(root) {
    this.root = root;
    this.prefix = pathToFileURL(root).href.replace(/\/?$/, "/");
  }

  post(method, options) {
    return new Promise((resolve) => this.session.post(method, options, (_, got) => resolve(got)));
  }

  /** Only code that is compiled after this counts its blocks. */
  async start() {
    this.session.connect();
    await this.post("Profiler.enable");
    await this.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  async running({ scriptId, url }) {
    if (scripts.has(url)) return { text: scripts.get(url) };
    if (!/\.([cm]?ts|[jt]sx|cjs)(\?|$)/.test(url)) {
      return { text: Deno.readTextFileSync(fileURLToPath(url)) };
    }
    let map;
    const note = ({ params }) => params.scriptId === scriptId && (map = params.sourceMapURL);
    this.session.on("Debugger.scriptParsed", note);
    await this.post("Debugger.enable");
    const got = await this.post("Debugger.getScriptSource", { scriptId });
    await this.post("Debugger.disable");
    this.session.off("Debugger.scriptParsed", note);
    return { text: got?.scriptSource ?? "", lines: sourceLines(map) };
  }

  /** The name of the place at each offset of a script, and where its lines of code start. */
  async placesOf(script) {
    const { text, lines } = await this.running(script);
    const path = relative(this.root, fileURLToPath(script.url)).replaceAll("\\", "/");
    let offset = 0;
    return text.split("\n").flatMap((code, at) => {
      const start = offset + code.search(/\S/), line = lines ? lines[at] : at + 1;
      offset += code.length + 1;
      const idle = line === undefined || /^\s*($|\/\/|\/?\*|[\])};,]+\s*$)/.test(code);
      return idle ? [] : [{ start, end: offset, name: `${path}:${line}` }];
    });
  }

  reading() {
    return this.post("Profiler.takePreciseCoverage");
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
