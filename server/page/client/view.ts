/** Shows the files, the options and the server's answer. */
import type { PageAnswer, Seen } from "../answer.ts";
import { type Files, settings, sideFields, valueOf } from "./choice.ts";
import type { Element, InputElement, Link } from "./dom.ts";
import { browser, find, findAll, say } from "./elements.ts";
import { readPercentage } from "./tolerance.ts";

export function slotOf(input: InputElement): Element {
  return input.closest(".slot") as Element;
}

/** `seen` is what the server said of each side. */
export function showFiles(files: Files, seen: Seen[] = []): void {
  const sides = sideFields(), used = sides.filter((field) => files.has(field));
  const free = sides.find((field) => !files.has(field));
  for (const input of findAll<InputElement>("input[type=file]")) {
    const slot = slotOf(input), held = files.get(input.name), said = seen[used.indexOf(input.name)];
    const problem = held?.problem ?? said?.problem;
    slot.classList.toggle("filled", held !== undefined);
    slot.classList.toggle("unusable", problem !== undefined);
    // Among files that are not lettered by their place, the next letter would mean nothing.
    const unlettered = !held && seen.some(({ label }) => label);
    say(find(".label", slot), said?.label ?? (unlettered ? "+" : input.dataset.label));
    say(find(".chosen", slot), held?.file.name);
    say(find(".what", slot), problem ?? said?.what);
    find(".remove", slot).hidden = !held;
    // Past the first two sides, only those in use and the next free one are shown.
    if (sides.indexOf(input.name) > 1) slot.hidden = !held && input.name !== free;
  }
  const inUse = [
    ...[...files].filter(([field]) => !sides.includes(field)).map(([, { file }]) => file.name),
    ...settings().filter((input) => input.dataset.said && valueOf(input))
      .map((input) => input.dataset.said!.replace("$", () => valueOf(input))),
  ];
  say(find("#in-use"), inUse.length > 0 ? `: ${inUse.join("; ")}` : "");
  find("#run").textContent = used.length === 1 ? "Check" : "Compare";
  find("#clear").hidden = files.size === 0;
  find("#welcome").hidden = used.length > 0;
}

export function showTolerance(): ReturnType<typeof readPercentage> {
  const field = find<InputElement>("#tolerance"), read = readPercentage(field.value);
  field.setAttribute("aria-invalid", `${read.wrong ?? false}`);
  find("#percent").hidden = /[%x×]/i.test(field.value);
  find("#reading").textContent = read.said;
  return read;
}

/** Marks the result as out of date, and leaves it in its place, so that the page does not jump. */
export function fadeResult(): void {
  for (const id of ["#result", "#offers", "#saving"]) find(id).toggleAttribute("inert", true);
  find("#status").textContent = find("#saving").hidden
    ? ""
    : "This result is for the earlier settings.";
}

/** On a small screen the form fills the window. */
export function revealVerdict(): void {
  findAll("#result .verdict")[0]?.scrollIntoView({ block: "nearest" });
}

export function clearResult(): void {
  for (const id of ["#result", "#offers", "#saving"]) find(id).toggleAttribute("inert", false);
  for (const id of ["#result", "#status", "#offers"]) find(id).replaceChildren();
  for (const id of ["#problem", "#saving", "#cancel"]) find(id).hidden = true;
  for (const link of findAll<Link>("#saving a")) URL.revokeObjectURL(link.href);
}

/** Gives the report's heading. */
export function showReport({ html, markdown, json }: NonNullable<PageAnswer["report"]>): string {
  const report = find(".report", new (browser().DOMParser)().parseFromString(html, "text/html"));
  find("#result").replaceChildren(report);
  const offer = (id: string, name: string, text: string): void => {
    const link = find<Link>(id);
    link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    link.download = name;
  };
  offer("#save-html", "report.html", html);
  offer("#save-markdown", "report.md", markdown);
  offer("#save-json", `${json.name}.json`, json.text);
  find("#save-json").textContent = `Download ${json.name}`;
  find("#saving").hidden = false;
  return find("h1", report).textContent!;
}
