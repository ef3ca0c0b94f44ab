/** Joins the page's controls to its state. */
import type { Drop, Element, InputElement } from "./dom.ts";
import { browser, find, findAll, onClick } from "./elements.ts";
import { Page } from "./page.ts";
import { slotOf } from "./view.ts";

export function takeFiles(page: Page): void {
  for (const input of findAll<InputElement>("input[type=file]")) {
    input.addEventListener("change", () => {
      const files = [...input.files!];
      // A picker that still held the file would not tell of its being chosen again.
      input.value = "";
      if (files.length > 0) page.add(files, input.name);
    });
    onClick(find(".remove", slotOf(input)), () => {
      input.focus();
      page.remove(input.name);
    });
  }
  const form = find("#form");
  addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.toggle("dragging", true);
  });
  addEventListener("dragleave", () => form.classList.toggle("dragging", false));
  addEventListener("drop", (event) => {
    form.classList.toggle("dragging", false);
    const files = [...(event as Drop).dataTransfer?.files ?? []];
    if (files.length === 0) return;
    event.preventDefault();
    const slot = (event.target as Partial<Element>).closest?.(".slot") as Element | null;
    page.add(files, slot ? find<InputElement>("input", slot).name : undefined);
  });
}

export function start(): void {
  const page = new Page(), form = find("#form");
  takeFiles(page);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    page.submit();
  });
  form.addEventListener("input", ({ target }) => {
    const { type } = target as InputElement;
    if (type === "text") page.typed();
    else if (type === "checkbox" || type === "select-one") page.check();
  });
  onClick(find("#example"), () => page.showExample());
  onClick(find("#back"), () => page.goBack());
  onClick(find("#clear"), () => page.clear());
  onClick(find("#print"), () => browser().print());
  onClick(find("#cancel"), () => {
    page.forget();
    find("#status").textContent = "Cancelled.";
    find("#run").focus();
  });
  page.forget();
}
