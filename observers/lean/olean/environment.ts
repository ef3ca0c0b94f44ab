/** The constants that importing a module gives, with everything private visible. */
import { type Build, CannotObserve } from "../observer.ts";
import { type Constant, kindOf, readConstant } from "./constant.ts";
import type { Ref } from "./heap.ts";
import { exists, type Module, readModule } from "./module.ts";
import { type Component, isGenerated, nameText } from "./names.ts";
import { textOf } from "./text.ts";

/** A module of the import closure, and the folder of the search path that holds it. */
export interface Located {
  path: string[];
  library: string;
}

/** As in Lean, the first folder that has the name's first component decides. */
function locate(name: Component[], searchPath: string[]): Located {
  const path = name.filter((part) => typeof part === "string");
  const library = searchPath.find((folder) =>
    exists(`${folder}/${path[0]}`)?.isDirectory || exists(`${folder}/${path[0]}.olean`)
  );
  if (library === undefined || path.length !== name.length) {
    throw new CannotObserve(`module ${nameText(name)} is not on the search path`);
  }
  return { path, library };
}

/** Whether Lean's import lets `one` stand for `other`, which has the same name. */
function subsumes(one: Constant, other: Constant): boolean {
  const kinds = `${one.kind} ${other.kind}`;
  const alike = kinds === "theorem theorem"
    ? one.block!.join(" ") === other.block!.join(" ")
    : kinds === "theorem axiom"
    ? one.block!.join(" ") === other.name && !other.unsafe
    : kinds === "axiom axiom" && one.unsafe === other.unsafe;
  return alike && one.universes.join(" ") === other.universes.join(" ") &&
    textOf({ ...one, kind: "theorem" }) === textOf({ ...other, kind: "theorem" });
}

export class Environment {
  /** The import closure, each module after those that it imports. */
  readonly modules: Located[] = [];
  /** The theorems of the project's own modules, less the generated ones. */
  readonly declared = new Set<string>();
  readonly #places = new Map<string, [Module, Ref]>();
  readonly #libraries = new Map<Module, string>();
  readonly #byName = new Map<string, Module>();
  /** Every version of each name that several modules hold. */
  readonly #versions = new Map<string, Constant[]>();

  static async load(build: Build, breathe: () => Promise<void>): Promise<Environment> {
    const environment = new Environment(), entered = new Set<string>();
    const open: { place: Located; module: Module; next: number }[] = [];
    const enter = (name: Component[]): void => {
      if (entered.has(nameText(name))) return;
      entered.add(nameText(name));
      const place = locate(name, build.searchPath);
      const module = readModule(`${place.library}/${place.path.join("/")}.olean`);
      module.heap.release();
      open.push({ place, module, next: 0 });
    };
    enter(build.module.split("."));
    for (let top; (top = open.at(-1));) {
      const imported = top.module.imports[top.next++];
      if (imported) enter(imported);
      else {
        open.pop();
        environment.#add(top.place, top.module, top.place.library === build.projectLibrary);
        await breathe();
      }
    }
    return environment;
  }

  find(name: string): Constant | undefined {
    const place = this.#places.get(name);
    return place && readConstant(place[0], name, place[1]);
  }

  /**
   * `leanchecker` skips a theorem that its module also imports, yet an import keeps the later one.
   * Whether that leaves this theorem's proof unchecked, with no identical one checked in its place.
   */
  escapesChecker(theorem: Constant, toolchainLibrary: string): boolean {
    if (this.#libraries.get(theorem.module) === toolchainLibrary) return false;
    const versions = this.#versions.get(theorem.name)?.filter(({ kind }) => kind === "theorem");
    if (!versions?.length) return false;
    const withProof = (version: Constant): string => textOf({ ...version, kind: "def" });
    return !versions.some((version) => {
      const imported = this.#importsOf(version.module);
      return !versions.some(({ module }) => imported.has(module)) &&
        (version.module === theorem.module || withProof(version) === withProof(theorem));
    });
  }

  #importsOf(module: Module): Set<Module> {
    const reached = new Set([module]);
    for (const { imports } of reached) {
      for (const name of imports) reached.add(this.#byName.get(nameText(name))!);
    }
    reached.delete(module);
    return reached;
  }

  #add(place: Located, module: Module, own: boolean): void {
    this.modules.push(place);
    this.#libraries.set(module, place.library);
    this.#byName.set(nameText(place.path), module);
    for (const [listed, info] of module.constants) {
      const name = module.names.text(listed), earlier = this.find(name);
      if (own && kindOf(module, info) === "theorem") {
        if (!isGenerated(module.names.components(listed))) this.declared.add(name);
      }
      const later = earlier && readConstant(module, name, info);
      if (later) this.#versions.set(name, [...this.#versions.get(name) ?? [earlier!], later]);
      if (!earlier || subsumes(later!, earlier)) this.#places.set(name, [module, info]);
      else if (!subsumes(earlier, later!)) {
        throw new CannotObserve(`${nameText(place.path)} holds a second, different ${name}`);
      }
    }
    // Most modules are never looked at again.
    module.heap.release();
  }
}
