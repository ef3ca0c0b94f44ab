/** Finds and fills the page's elements. */
import type { Browser, Element } from "./dom.ts";

export function browser(): Browser {
  return globalThis as unknown as Browser;
}

export function find<E = Element>(
  selector: string,
  within: Pick<Element, "querySelector"> = browser().document,
): E {
  const found = within.querySelector(selector);
  if (found === null) throw new Error(`The page lacks ${selector}.`);
  return found as E;
}

export function findAll<E = Element>(selector: string): E[] {
  return [...browser().document.querySelectorAll(selector)] as E[];
}

/** Shows `text`, or hides the element if there is none. */
export function say(element: Element, text = ""): void {
  element.textContent = text;
  element.hidden = text === "";
}

export function onClick(element: Element, act: () => void): Element {
  element.addEventListener("click", act);
  return element;
}

export function button(text: string, act: () => void): Element {
  const element = browser().document.createElement("button");
  element.textContent = text;
  return onClick(element, act);
}
