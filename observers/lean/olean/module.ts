/** One compiled module: what it imports, and which constants it holds. */
import { Heap, type ObjectShape, type Ref } from "./heap.ts";
import { type Component, Names } from "./names.ts";
import { OleanPart } from "./part.ts";

export interface Module {
  heap: Heap;
  names: Names;
  imports: Component[][];
  /** Each constant's name, and its `ConstantInfo`. */
  constants: [name: Ref, info: Ref][];
}

const MODULE: ObjectShape = { what: "a module", fields: [5] };
const IMPORT: ObjectShape = { what: "an import", fields: [1] };

export function exists(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

/** Under the module system, only the last of three parts has everything private. */
function openHeap(path: string): Heap {
  const first = new OleanPart(path), alone = new Heap([first]);
  alone.tag(alone.root, MODULE);
  if (alone.flag(alone.root, 5)) {
    return new Heap([first, new OleanPart(`${path}.server`), new OleanPart(`${path}.private`)]);
  }
  // Lean would import the first part, while leanchecker would check the last.
  if (exists(`${path}.server`)) first.refuse("is whole, but has an .olean.server part beside it");
  return alone;
}

export function readModule(path: string): Module {
  const heap = openHeap(path), names = new Names(heap);
  heap.tag(heap.root, MODULE);
  const array = (index: number): Ref[] => heap.array(heap.field(heap.root, index));
  const imports = array(0).map((entry) => {
    heap.tag(entry, IMPORT);
    return names.components(heap.field(entry, 0));
  });
  const listed = array(1), infos = array(2);
  if (listed.length !== infos.length) heap.malformed("its names and constants differ in number");
  return { heap, names, imports, constants: listed.map((name, index) => [name, infos[index]!]) };
}
