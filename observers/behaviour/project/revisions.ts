/** The processes of both trees, opened as the functions come to need them. */
import { join } from "node:path";
import type { Absence, Implementation } from "../../../core/replay/model.ts";
import type { SourceLanguage } from "./changes/mod.ts";
import { existsSync } from "node:fs";
import { rootOf } from "../workers/launch.ts";
import type { RunningSide } from "../search/job.ts";
import { absenceOf } from "../search/function.ts";
import type { Session } from "../session.ts";
import { type Checkout, type Request, ROLES } from "../request.ts";

/** Asking for a function that no module has shows whether the module loads. */
const NO_FUNCTION = "crosscheck$none";

const BLOCKED = /replay does not let|NotCapable/;
const NOT_INSTALLED =
  /ModuleNotFoundError|Cannot find (module|package)|not a dependency|Could not (find|resolve)/;

/** `absence`, with what to do about it. */
function advised({ kind, reason }: Absence, language: SourceLanguage): Absence {
  // Outside the guards it may well load.
  if (BLOCKED.test(reason)) {
    return { kind: "unavailable", reason: `${reason}. Replay blocks that during an import too` };
  }
  const or = language === "python" ? ", or name its interpreter with --python" : "";
  const advice = NOT_INSTALLED.test(reason)
    ? `. If that is a dependency or a build, make it in the working tree or give --setup${or}`
    : kind === "unavailable" && reason.endsWith("is not installed")
    ? `. Install it${or}`
    : "";
  return { kind, reason: reason.replace(/\.$/, "") + advice };
}

/** The probes of each side, and the changed JavaScript files. */
export type Watched = { probes: string[][]; alsoBuild: string[] };

export class Revisions {
  readonly #session: Session;
  readonly #checkout: Checkout;
  readonly #names: string[];
  readonly #watched: Watched;
  /** By language and project. Only the latest has processes, so that many projects need few. */
  readonly #opened = new Map<string, RunningSide[]>();
  #latest: RunningSide[] = [];

  /** `watched` says what the workers are to report. */
  constructor(
    session: Session,
    checkout: Checkout,
    { base, head, staged }: Request,
    watched: Watched,
  ) {
    this.#watched = watched;
    this.#session = session;
    this.#checkout = checkout;
    this.#names = [base, head ?? (staged ? "index" : "working tree")];
  }

  /** Base and head for a file that has these `paths` in them. */
  async of(language: SourceLanguage, paths: string[]): Promise<RunningSide[]> {
    const { trees, repository: { top: origin } } = this.#checkout;
    const files = trees.map(({ root }, side) => join(root, paths[side]!));
    const key = `${language} ${rootOf(language, files[0]!)}`;
    const sides = this.#opened.get(key) ??
      await Promise.all(trees.map(async ({ root, python = this.#checkout.python }, side) => {
        const alsoBuild = this.#watched.alsoBuild.filter((path) => existsSync(join(root, path)));
        const options = {
          root,
          origin,
          python,
          alsoBuild,
          probes: this.#watched.probes[side],
        };
        const spec = { kind: language, path: files[side]! };
        const opened = await this.#session.side(this.#names[side]!, spec, options);
        opened.implementation.role = ROLES[side];
        return opened;
      }));
    if (sides !== this.#latest) await Promise.all(this.#latest.map(({ driver }) => driver.fresh()));
    this.#opened.set(key, sides);
    return this.#latest = sides;
  }

  /** For each side, why the module does not load there, if it does not. */
  async absences(language: SourceLanguage, paths: string[]): Promise<(Absence | undefined)[]> {
    const sides = await this.of(language, paths);
    return await Promise.all(sides.map(async ({ driver }, side) => {
      const path = join(this.#checkout.trees[side]!.root, paths[side]!);
      const load = () => driver.load({ path, name: NO_FUNCTION });
      let loaded = await load();
      // What other modules left behind, half imported, must not be taken for this one's fault.
      if (!loaded.ok && loaded.problem === "does not load") {
        loaded = await driver.fresh().then(load);
      }
      return loaded.ok || loaded.problem === "no function"
        ? undefined
        : advised(absenceOf(loaded)!, language);
    }));
  }

  /** What each side is, with all the runtimes that it and the `others` used. */
  implementations(others: Revisions[]): Implementation[] {
    return ROLES.map((role, side) => {
      const all = [this, ...others].flatMap((it) => [...it.#opened.values()]).map((sides) =>
        sides[side]!.implementation
      );
      const runtimes = [...new Set(all.flatMap(({ runtime }) => runtime ?? []))];
      return {
        name: this.#names[side]!,
        role,
        commit: this.#checkout.commits[side],
        language: all[0]?.language ?? "other",
        guard: all.find(({ guard }) => guard === "hooks")?.guard ?? all[0]?.guard,
        ...runtimes.length > 0 && {
          runtime: runtimes.join(", "),
          versions: Object.assign({}, ...all.map(({ versions }) => versions)),
        },
      };
    });
  }
}
