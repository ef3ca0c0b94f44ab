/** Splits JavaScript into statements, each with the names and literals that it uses. */
import { isNumber } from "../../../../core/json/value.ts";
import { EXPORT, type Step } from "../outline.ts";
import { evaluate, type Scope } from "./literals.ts";
import {
  bodyOf,
  boundBy,
  childrenOf,
  dotted,
  isFunction,
  isSyntax,
  nameOf,
  type Syntax,
} from "./syntax.ts";

const STATEMENT = /(Statement|Declaration)$|^SwitchCase$/;
/** Coverage shows no line for these. */
const SILENT = /^(TryStatement|FunctionDeclaration|LabeledStatement)$/;
const MAX_LENGTH = 200;

/** A name as the outline has it: CommonJS's `exports.a` is the export `a`. */
export function outlineName(name: string): string {
  if (name === "module.exports") return `${EXPORT}default`;
  return name.replace(/^(module\.)?exports\./, EXPORT).replace(/^this\b(\.constructor\b)?/, "self")
    .replace(".prototype.", ".");
}

export class Steps {
  /** The module's constants so far, by which `7 * DAY` is a literal too. */
  readonly constants: Scope = new Map();
  readonly #starts: number[];

  constructor(text: string) {
    this.#starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  }

  #lineAt(offset: number): number {
    let low = 0, high = this.#starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.#starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** A step that holds nothing but `form`. */
  bare({ range }: Syntax, form: string): Step {
    const line = this.#lineAt(range[0]);
    return { line, last: line, form, runs: false, uses: [], literals: [], patterns: [] };
  }

  #note(node: Syntax, step: Step, own: Set<string>): void {
    const name = dotted(node);
    if (name) {
      const [first, ...rest] = name.split(".");
      if (!own.has(first!)) step.uses.push(outlineName(name));
      step.uses.push(...rest.slice(first === "this" ? 1 : 0).map((part) => `.${part}`));
      // What is read of an argument is a key worth trying.
      if (own.has(first!)) step.literals.push(...rest.slice(0, 1).filter((k) => k !== "length"));
    } else if (node.property) step.uses.push(`.${nameOf(node.property, node.computed)}`);
    const pattern = dotted(node.callee) === "RegExp" &&
      evaluate(node.arguments![0], this.constants);
    if (node.regex || typeof pattern === "string") {
      step.patterns.push(node.regex?.pattern ?? pattern as string);
    }
    const value = /^(Literal|(Unary|Binary)Expression)$/.test(node.type)
      ? evaluate(node, this.constants)
      : node.cooked ?? (node.type === "Property" ? nameOf(node.key, node.computed) : undefined);
    if (isNumber(value) || (typeof value === "string" && value.length <= MAX_LENGTH)) {
      step.literals.push(value);
    }
  }

  /** `node` itself, and then each statement inside it. */
  of(node: Syntax, runs = false, where = "", outer = new Set<string>()): Step[] {
    const step = { ...this.bare(node, ""), runs: runs && !SILENT.test(node.type) };
    const inner: Step[] = [];
    let end = node.range[1], functions = 0;
    const visit = (part: Syntax, key: string, own: Set<string>, called: boolean): string => {
      const nested = STATEMENT.test(part.type) && part !== node && !/^(init|left)$/.test(key);
      if (nested) {
        end = Math.min(end, part.range[0]);
        // Braces round a single statement are formatting.
        for (const each of part.type === "BlockStatement" ? childrenOf(part) : [part]) {
          inner.push(...this.of(each, called, `${where}/${key}${functions}`, own));
        }
        return "";
      }
      if (key !== "id") this.#note(part, step, own);
      if (dotted(part)) return JSON.stringify(part, (name, value) => name === "range" ? 0 : value);
      if (isFunction(part)) {
        const declared = bodyOf(part).filter(({ type }) => type.endsWith("Declaration"));
        own = new Set([...own, ...[...part.params ?? [], ...declared].flatMap(boundBy)]);
        called = true;
        functions++;
        step.runs ||= (part.body as Syntax).type !== "BlockStatement";
      }
      return `(${
        Object.entries(part).map(([name, value]) => {
          const spelt = /^(key|property)$/.test(name) && !part.computed && nameOf(value);
          if (name === "range" || spelt) return spelt || "";
          const texts = [value].flat().map((each) =>
            isSyntax(each) ? visit(each, name, own, called) : JSON.stringify(each)
          );
          return `${name}:${texts.filter(Boolean)}`;
        }).join(" ")
      })`;
    };
    step.form = where + visit(node, "", outer, runs);
    step.last = this.#lineAt(Math.max(node.range[0], end - 1));
    step.uses = [...new Set(step.uses)];
    return [step, ...inner.sort((a, b) => a.line - b.line)];
  }
}
