/** Lean's names: reading them, writing them, and telling which are of generated theorems. */
import { type Heap, NIL, type ObjectShape, type Ref } from "./heap.ts";

export type Component = string | bigint;

const NAME: ObjectShape = { what: "a name", fields: [undefined, 2, 2] };
const NUMBERED = 2;
const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const GENERATED =
  /^(eq_\d+|eq_def|eq_unfold|congr_simp|congr_eq_\d+|hcongr_\d+|proof_\d+|inj|injEq|sizeOf_spec|induct|induct_unfolding|mutual_induct|fun_cases|fun_cases_unfolding)$/;

function written(component: Component): string {
  if (typeof component === "bigint") return `${component}`;
  // deno-lint-ignore no-control-regex
  if (!/^$|^\d|[.«»\\\x00-\x20\x7f]/.test(component)) return component;
  const escape = (character: string): string => `\\u{${character.charCodeAt(0).toString(16)}}`;
  // deno-lint-ignore no-control-regex
  return `«${component.replace(/[»\\\x00-\x1f\x7f]/g, escape)}»`;
}

export function nameText(components: Component[]): string {
  return components.map(written).join(".");
}

export function isGenerated(components: Component[]): boolean {
  const last = components.at(-1);
  return (typeof last === "string" && GENERATED.test(last)) ||
    components.some((part, index) =>
      typeof part === "string" && part.startsWith("_") && !(index === 0 && part === "_private")
    );
}

/** The names in one heap. */
export class Names {
  readonly #heap: Heap;
  readonly #texts = new Map<Ref, string>([[NIL, ""]]);

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  components(name: Ref): Component[] {
    const components: Component[] = [];
    for (let at = name; at !== NIL; at = this.#heap.field(at, 0)) components.push(this.#last(at));
    return components.reverse();
  }

  text(name: Ref): string {
    const unread: [Ref, Component][] = [];
    let at = name, text: string | undefined;
    for (; (text = this.#texts.get(at)) === undefined; at = this.#heap.field(at, 0)) {
      unread.push([at, this.#last(at)]);
    }
    for (const [prefix, last] of unread.reverse()) {
      text = text === "" ? written(last) : `${text}.${written(last)}`;
      this.#texts.set(prefix, text);
    }
    return text;
  }

  list(names: Ref): string[] {
    return this.#heap.list(names).map((name) => this.text(name));
  }

  #last(name: Ref): Component {
    const heap = this.#heap;
    if (heap.tag(name, NAME) === NUMBERED) return heap.natural(name, 1);
    const bytes = heap.string(heap.field(name, 1));
    try {
      return UTF8.decode(bytes);
    } catch {
      return heap.malformed("a name is not UTF-8");
    }
  }
}
