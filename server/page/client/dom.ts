/**
 * The part of the DOM that the script uses. A published module may not bring in TypeScript's `dom`
 * library, so a test holds these types against it.
 */

export interface Element extends EventTarget {
  hidden: boolean | string;
  textContent: string | null;
  readonly dataset: Record<string, string | undefined>;
  readonly classList: { toggle(name: string, on: boolean): unknown };
  querySelector(selector: string): unknown;
  querySelectorAll(selector: string): Iterable<unknown>;
  closest(selector: string): unknown;
  toggleAttribute(name: string, on: boolean): unknown;
  setAttribute(name: string, value: string): void;
  append(...nodes: unknown[]): void;
  replaceChildren(...nodes: unknown[]): void;
  focus(): void;
  scrollIntoView(options: { block: "nearest" }): void;
}

export interface InputElement extends Element {
  readonly name: string;
  readonly type: string;
  value: string;
  checked: boolean;
  readonly files: Iterable<File> | null;
}

export interface Link extends Element {
  href: string;
  download: string;
}

export interface Drop extends Event {
  readonly dataTransfer: { readonly files: Iterable<File> } | null;
}

export interface Browser {
  document: Pick<Element, "querySelector" | "querySelectorAll"> & {
    createElement(tag: "button"): Element;
  };
  DOMParser: new () => {
    parseFromString(text: string, type: "text/html"): Pick<Element, "querySelector">;
  };
  print(): void;
}
