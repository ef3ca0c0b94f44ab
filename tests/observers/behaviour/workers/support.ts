/** Runs a test against a driver on a small tree, and checks that the tree is left as it was. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { openDriver, parseSide } from "../../../../observers/behaviour/workers/mod.ts";
import { put, withTempDir } from "../../../support/mod.ts";

/** Set CROSSCHECK_PYTHON to try another Python. */
const python = Deno.env.get("CROSSCHECK_PYTHON");

export function withSide(files, side, work, options = {}) {
  return withTempDir(async (dir) => {
    for (const [name, text] of Object.entries(files)) {
      Deno.mkdirSync(dirname(join(dir, name)), { recursive: true });
      put(dir, name, text);
    }
    const listing = () => readdirSync(dir, { recursive: true }).sort(), before = listing();
    const { spec, target } = parseSide(/^(filter|worker):/.test(side) ? side : join(dir, side));
    const driver = await openDriver(spec, { python, root: dir, ...options });
    const answers = (name, cases, how = {}) =>
      driver.call({ name }, cases.map((args) => args.steps ?? [args.args ? args : { args }]), {
        timeoutMs: 20_000,
        ...how,
      });
    const call = async (name, args = [], how = {}) =>
      plain((await answers(name, [args], how))[0].outcome);
    const load = async (name = target.name) => plain(await driver.load({ name }));
    try {
      await work({ driver, dir, answers, call, load });
    } finally {
      await driver.close();
    }
    assert.deepEqual(listing(), before);
  });
}

/** With ordinary prototypes, for `deepEqual`. */
export const plain = (value) => structuredClone(value);
export const returned = (value, more = {}) => ({ kind: "returned", value, ...more });
export const refused = (reason) => ({ kind: "refused", reason });
