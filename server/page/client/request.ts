/** Asks the server, and never waits for ever. */
import type { InputElement } from "./dom.ts";
import { find } from "./elements.ts";

export function refusalOf(status: number, body: string, secret: string): Error {
  if (status === 401) {
    find("#credentials").hidden = false;
    find("#token").focus();
    return new Error(
      secret ? "The server refused that token." : "This server needs a bearer token.",
    );
  }
  try {
    const { detail } = JSON.parse(body);
    if (typeof detail === "string") return new Error(detail);
  } catch {
    // A proxy's page of error is not JSON.
  }
  return new Error(`The server answered with status ${status}.`);
}

/** The text at `url`. It may take 30 seconds, and 5 more for each MiB that is sent. */
export async function ask(url: string, signal: AbortSignal, body?: FormData): Promise<string> {
  const secret = find<InputElement>("#token").value.trim();
  if (/[^ -~]/.test(secret)) throw new Error("A bearer token has only ASCII characters.");
  const bytes = [...body?.values() ?? []].reduce((sum, part) => sum + new Blob([part]).size, 0);
  const seconds = 30 + Math.floor(5 * bytes / 2 ** 20), late = new AbortController();
  const timer = setTimeout(() => late.abort(), seconds * 1000);
  let response: Response, text: string;
  try {
    response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: secret ? { authorization: `Bearer ${secret}` } : {},
      signal: AbortSignal.any([signal, late.signal]),
      body,
    });
    text = await response.text();
  } catch {
    throw new Error(
      late.signal.aborted
        ? `The server did not answer in ${seconds} seconds. Try again, or use the command line.`
        : "The server cannot be reached. See that it is running, and try again.",
    );
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw refusalOf(response.status, text, secret);
  return text;
}
