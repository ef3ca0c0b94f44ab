/** Questions to V8 about the code that it runs. */
import inspector from "node:inspector";

const session = new inspector.Session(), scriptIds = new Map();
session.connect();
session.on("Debugger.scriptParsed", ({ params }) => scriptIds.set(params.url, params.scriptId));

export function post(method, options) {
  return new Promise((resolve) => session.post(method, options, (_, got) => resolve(got)));
}

/** The text that ran under a URL: a module without its types, or a script in its wrapper. */
export async function runningText(url) {
  if (scriptIds.size === 0) {
    // It stays enabled, since disabling it would discard the counters of block coverage.
    await post("Debugger.enable");
    await post("Debugger.setSkipAllPauses", { skip: true });
  }
  const got = await post("Debugger.getScriptSource", { scriptId: scriptIds.get(url) });
  return got?.scriptSource ?? "";
}
