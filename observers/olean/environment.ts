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

  #add(place: Located, module: Module, own: boolean): void {
    this.modules.push(place);
    for (const [listed, info] of module.constants) {
      const name = module.names.text(listed), earlier = this.find(name);
      if (own && kindOf(module, info) === "theorem") {
        if (!isGenerated(module.names.components(listed))) this.declared.add(name);
      }
      const later = earlier && readConstant(module, name, info);
      if (!earlier || subsumes(later!, earlier)) this.#places.set(name, [module, info]);
      else if (!subsumes(earlier, later!)) {
        throw new CannotObserve(`${nameText(place.path)} holds a second, different ${name}`);
      }
    }
    // Most modules are never looked at again.
    module.heap.release();
  }
}
