/** The page's state, and what each of the user's acts does to it. */
import type { PageAnswer } from "../answer.ts";
import {
  closeGaps,
  type Files,
  hold,
  listIn,
  listText,
  outdated,
  place,
  requestOf,
  settings,
  setValues,
  sideFields,
  valueOf,
} from "./choice.ts";
import type { InputElement, Link } from "./dom.ts";
import { button, find, findAll, say } from "./elements.ts";
import { ask } from "./request.ts";
import {
  clearResult,
  fadeResult,
  revealVerdict,
  showFiles,
  showReport,
  showTolerance,
} from "./view.ts";

export class Page {
  #files: Files = new Map();
  #isExample = false;
  /** The user's own choice, while the example stands in its place. */
  #aside: { files: Files; values: string[] } | undefined;
  #request = new AbortController();
  /** Files are placed in the order in which they were chosen, however long each takes to read. */
  #reading: Promise<unknown> = Promise.resolve();

  /** Takes the last result away, so that it never stands beside other inputs. While `typing`, it only fades. */
  forget(typing = false): AbortSignal {
    this.#request.abort();
    this.#request = new AbortController();
    if (typing) fadeResult();
    else {
      clearResult();
      showFiles(this.#files);
    }
    showTolerance();
    find("#examples").hidden = !this.#isExample;
    find("#back").hidden = this.#aside === undefined;
    return this.#request.signal;
  }

  /** Makes a change, and then checks what is chosen. */
  async check(change?: (signal: AbortSignal) => unknown, typing = false): Promise<void> {
    let signal = this.forget(typing);
    try {
      await change?.(signal);
      closeGaps(this.#files);
      signal = this.forget(typing);
      await this.#evaluate(signal);
      if (!typing) revealVerdict();
    } catch (error) {
      if (signal.aborted) return;
      clearResult();
      say(find("#problem"), (error as Error).message);
    }
  }

  /** Checks again once the typing pauses. */
  typed(): void {
    this.check(async (signal) => {
      await new Promise((done) => setTimeout(done, 400));
      signal.throwIfAborted();
    }, true);
  }

  submit(): void {
    this.check(() => {
      if (showTolerance().wrong) find("#tolerance").focus();
      else if (this.#sides().length === 0) throw new Error("Choose a file first.");
    });
  }

  add(files: File[], aimed?: string): void {
    const reading = Promise.all([Promise.all(files.map(hold)), this.#reading]);
    this.#reading = reading;
    this.check(async () => {
      const [added] = await reading;
      // The user's own side is never compared with one that was made up.
      if (this.#isExample && (aimed === undefined || sideFields().includes(aimed))) {
        this.#files = new Map();
        this.#isExample = false;
      }
      place(this.#files, added, aimed);
    });
  }

  remove(field: string): void {
    this.check(() => this.#files.delete(field));
  }

  clear(): void {
    find("[name=a]").focus();
    this.check(() => this.#replace(new Map(), []));
  }

  showExample(): void {
    this.check(async (signal) => {
      const examples = await Promise.all(
        findAll<Link>("#examples a").map(async ({ href, download }) => ({
          file: new File([await ask(href, signal)], download),
        })),
      );
      if (!this.#isExample && this.#files.size > 0) {
        this.#aside = { files: this.#files, values: settings().map(valueOf) };
      }
      this.#replace(new Map(), []);
      place(this.#files, examples);
      this.#isExample = true;
    });
  }

  goBack(): void {
    find("#example").focus();
    this.check(() => {
      this.#replace(this.#aside!.files, this.#aside!.values);
      this.#aside = undefined;
    });
  }

  #replace(files: Files, values: string[]): void {
    this.#files = files;
    this.#isExample = false;
    setValues(values);
  }

  #sides(): string[] {
    return sideFields().filter((field) => this.#files.has(field));
  }

  async #evaluate(signal: AbortSignal): Promise<void> {
    const files = this.#files, sides = this.#sides(), { sent, wrong } = showTolerance();
    if (sides.length === 0 || wrong) return;
    const body = requestOf(files, sent), status = find("#status");
    status.textContent = "Checking…";
    find("#cancel").hidden = false;
    const answer: PageAnswer = JSON.parse(await ask("v1/page", signal, body));
    const changed = await outdated(files);
    signal.throwIfAborted();
    clearResult();
    const astray = answer.files.findIndex(({ belongs }) => belongs && !files.has(belongs));
    if (astray >= 0) {
      files.set(answer.files[astray]!.belongs!, files.get(sides[astray]!)!);
      return this.remove(sides[astray]!);
    }
    showFiles(files, answer.files);
    this.#offer(answer);
    if (changed.length > 0) {
      say(
        find("#problem"),
        `Changed on disk since it was chosen: ${changed.join(", ")}. ` +
          "The earlier content was used. To use the new, choose the file again.",
      );
    }
    const unsent = [...files.values()].filter(({ problem }) => problem).map(({ file }) =>
      file.name
    );
    status.textContent = unsent.length > 0
      ? `Nothing was checked: replace ${unsent.join(", ")}.`
      : [
        answer.report && `Result: ${showReport(answer.report)}.`,
        answer.next,
        this.#isExample && "The example is synthetic: its numbers were made up.",
      ].filter(Boolean).join(" ");
  }

  /** Makes each piece of advice one click. */
  #offer({ files, waivable }: PageAnswer): void {
    const offer = (text: string, take: () => void): void =>
      find("#offers").append(button(text, take));
    // The button goes with the result that it was for, so the focus moves on to the next result.
    const act = (change: () => void): void => {
      find("#status").focus();
      this.check(change);
    };
    const waive = find<InputElement>("[name=waive]");
    const waiving = (fields: string[]) => (): void => {
      act(() => waive.value = listText([...listIn(waive.value), ...fields]));
    };
    for (const field of waivable.slice(0, 4)) offer(`Waive ${field}`, waiving([field]));
    if (waivable.length > 1) offer(`Waive all ${waivable.length}`, waiving(waivable));
    if (files.some(({ remedy }) => remedy === "json")) {
      offer(
        "Compare its numbers",
        () => act(() => find<InputElement>("[name=as]").value = "json"),
      );
    }
    if (files.some(({ remedy }) => remedy === "context")) {
      find("#options").toggleAttribute("open", true);
    }
  }
}
