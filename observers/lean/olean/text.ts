/** A constant's text, as docs/reference/lean-digests.md defines it. */
import { CannotObserve } from "../observer.ts";
import type { Constant } from "./constant.ts";
import { type ExpressionNode, readNode } from "./expression.ts";
import { hex, NIL, type ObjectShape, type Ref } from "./heap.ts";

const LEVEL: ObjectShape = { what: "a level", fields: [undefined, 1, 2, 2, 1, 1] };
const LEVEL_WORDS = ["0", "succ", "max", "imax", "parameter", "metavariable"] as const;
const LITERAL: ObjectShape = { what: "a literal", fields: [1, 1] };
/** Levels share their parts in the file but not in a text, which can so grow exponentially. */
const MAX_LEVEL_LENGTH = 1 << 24;

/** Folds a graph depth first, each child before its parent, without using the call stack. */
function fold<N extends { children: Ref[] }, T>(
  root: Ref,
  done: Map<Ref, T>,
  read: (object: Ref) => N,
  combine: (object: Ref, node: N, children: T[]) => T,
): T {
  const path: [Ref, N][] = done.has(root) ? [] : [[root, read(root)]];
  while (path.length > 0) {
    const [object, node] = path.at(-1)!, next = node.children.find((child) => !done.has(child));
    if (next !== undefined) path.push([next, read(next)]);
    else {
      done.set(object, combine(object, node, node.children.map((child) => done.get(child)!)));
      path.pop();
    }
  }
  return done.get(root)!;
}

/** The numbered lines of one constant's nodes. */
class Lines {
  readonly numbers = new Map<string, number>();
  readonly #constant: Constant;
  readonly #expressions = new Map<Ref, number>();
  readonly #levels = new Map<Ref, string>([[NIL, "0"]]);

  constructor(constant: Constant) {
    this.#constant = constant;
  }

  /** Adds an expression's lines, and gives the number of its root. */
  add(root: Ref): number {
    const read = (object: Ref): ExpressionNode => readNode(this.#constant.module.heap, object);
    return fold(root, this.#expressions, read, (object, { word }, children) => {
      if (word === "metadata") return children[0]!;
      const line = [...this.#head(object, word), ...children].join(" ");
      if (!this.numbers.has(line)) this.numbers.set(line, this.numbers.size);
      return this.numbers.get(line)!;
    });
  }

  /** The fields of a line that come before its children. */
  #head(object: Ref, word: ExpressionNode["word"]): (string | bigint)[] {
    const { heap, names } = this.#constant.module;
    switch (word) {
      case "free variable":
      case "metavariable":
        return this.#refuse(`a ${word}`);
      case "var":
        return [word, heap.natural(object, 0)];
      case "sort":
        return [word, this.#level(heap.field(object, 0))];
      case "const": {
        const levels = heap.list(heap.field(object, 1)).map((level) => this.#level(level));
        return [word, names.text(heap.field(object, 0)), ...levels];
      }
      case "proj":
        return [word, names.text(heap.field(object, 0)), heap.natural(object, 1)];
      case "literal": {
        const literal = heap.field(object, 0);
        return heap.tag(literal, LITERAL) === 0
          ? ["nat", heap.natural(literal, 0)]
          : ["str", `x${hex(heap.string(heap.field(literal, 0)))}`];
      }
      default:
        return [word];
    }
  }

  #level(root: Ref): string {
    const { module: { heap, names }, universes } = this.#constant;
    const read = (level: Ref): { word: string; children: Ref[] } => {
      const tag = heap.tag(level, LEVEL), word = LEVEL_WORDS[tag]!;
      if (word === "metavariable") this.#refuse("a universe metavariable");
      const length = word === "parameter" ? 0 : LEVEL.fields[tag]!;
      return { word, children: Array.from({ length }, (_, index) => heap.field(level, index)) };
    };
    return fold(root, this.#levels, read, (level, { word }, children) => {
      if (word === "parameter") {
        const name = names.text(heap.field(level, 0)), position = universes.indexOf(name);
        return position >= 0 ? `u${position}` : this.#refuse(`the undeclared universe ${name}`);
      }
      const text = `${children.reduce((left, child) => `${left} ${child}`, `(${word}`)})`;
      return text.length <= MAX_LEVEL_LENGTH ? text : this.#refuse("a level too large to write");
    });
  }

  #refuse(what: string): never {
    throw new CannotObserve(`${this.#constant.name} holds ${what}`);
  }
}

export function textOf(constant: Constant): string {
  const { kind, universes, type, value, inductive } = constant, lines = new Lines(constant);
  const end = [`type ${lines.add(type)}`];
  if (value !== undefined && kind !== "theorem") end.push(`value ${lines.add(value)}`);
  if (inductive) {
    end.push(`parameters ${inductive.parameters}`);
    end.push(["constructors", ...inductive.constructors].join(" "));
  }
  return [`${kind} ${universes.length}`, ...lines.numbers.keys(), ...end, ""].join("\n");
}
