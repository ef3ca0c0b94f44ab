/**
 * The page's script. A comparison sends every named control of the form that has a value, so a new
 * field needs only markup. A file input is a side if it has `data-side`, and a text input is a
 * list if it has `data-list`.
 */
export const PAGE_SCRIPT: string = String.raw`
const [form, run, token, credentials, problem, status, download, result, example] =
  ["form", "run", "token", "credentials", "problem", "status", "download", "result", "example"]
    .map((id) => document.getElementById(id));
const pickers = [...form.querySelectorAll("input[type=file]")];
const sides = pickers.filter((input) => "side" in input.dataset);
const chosen = () => sides.filter((input) => input.files.length > 0);
const examples = new WeakSet();
let current = new AbortController();

function put(input, file) {
  const transfer = new DataTransfer();
  if (file) transfer.items.add(file);
  input.files = transfer.files;
}

function showFiles() {
  for (const input of pickers) {
    const slot = input.closest(".slot"), [file] = input.files;
    slot.classList.toggle("filled", Boolean(file));
    slot.querySelector(".chosen").textContent = file?.name ?? "";
    slot.querySelector(".remove").hidden = !file;
  }
  // Past the first two sides, only those in use and the next free one are shown.
  const free = sides.find((input) => input.files.length === 0);
  for (const input of sides.slice(2)) {
    input.closest(".slot").hidden = input.files.length === 0 && input !== free;
  }
  const inUse = [form.policy.files[0]?.name, form.waive.value.trim()].filter(Boolean);
  document.getElementById("in-use").textContent = inUse.length > 0 ? ": " + inUse.join("; ") : "";
  run.textContent = chosen().length > 1 ? "Compare" : "Verify";
}

/** Moves the files up to fill any gap, so that their letters are the report's. */
function closeGaps() {
  const files = chosen().map((input) => input.files[0]);
  if (files.length > 1) sides.forEach((input, index) => put(input, files[index]));
}

/** Clears the last result, so that it never stands beside other inputs, then does the work. */
async function afresh(work) {
  current.abort();
  const { signal } = current = new AbortController();
  result.replaceChildren();
  problem.hidden = download.hidden = true;
  status.textContent = "";
  URL.revokeObjectURL(download.href);
  try {
    await work(signal);
  } catch (error) {
    if (signal.aborted) return;
    status.textContent = "";
    problem.textContent = error.message;
    problem.hidden = false;
  }
}

async function ask(url, options) {
  const secret = token.value.trim();
  if (/[^ -~]/.test(secret)) throw new Error("A bearer token has only ASCII characters.");
  const headers = secret ? { authorization: "Bearer " + secret } : {};
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new Error("The server did not answer. It may be down, or the files may be too large.");
  });
  if (response.ok) return response.blob();
  if (response.status === 401) {
    credentials.hidden = false;
    token.focus();
    throw new Error(secret ? "The server refused that token." : "This server needs a bearer token.");
  }
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail ?? "The server answered with status " + response.status + ".");
}

/** A file is read once, so that the report and the download are of the same bytes. */
async function snapshot(file) {
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("Cannot read " + file.name + ". If it has changed, choose it again.");
  });
  return new File([bytes], file.name);
}

async function send(route, fields, signal) {
  const body = new FormData();
  for (const [name, value] of fields) body.append(name, value);
  const as = (format) => ask(route + "?format=" + format, { method: "POST", body, signal });
  const json = await as("json");
  return { json, answer: JSON.parse(await json.text()), html: async () => (await as("html")).text() };
}

async function verify(input, signal) {
  const file = await snapshot(input.files[0]);
  const verified = await send("v1/verify", [["document", file]], signal);
  if (verified.answer.kind !== "lean-receipt") return verified;
  return send("v1/lean/validate", [["receipt", file]], signal);
}

async function compare(signal) {
  const fields = [];
  for (const [name, value] of new FormData(form)) {
    if (typeof value !== "string") {
      if (value.name) fields.push([name, await snapshot(value)]);
    } else if ("list" in form[name].dataset) {
      const items = value.split(",").map((item) => item.trim()).filter(Boolean);
      if (items.length > 0) fields.push([name, JSON.stringify(items)]);
    } else if (value.trim()) fields.push([name, value.trim()]);
  }
  return send("v1/crosscheck", fields, signal);
}

async function evaluate(signal) {
  closeGaps();
  showFiles();
  const inputs = chosen();
  if (inputs.length === 0) return;
  status.textContent = "Checking…";
  const { json, answer, html } = await (inputs.length > 1 ? compare(signal) : verify(inputs[0], signal));
  const report = new DOMParser().parseFromString(await html(), "text/html").querySelector(".report");
  signal.throwIfAborted();
  if (!report) throw new Error("The server's answer is not a report.");
  result.replaceChildren(report);
  const what = "valid" in answer || answer.verdict === "INVALID" ? "result" : "receipt";
  download.href = URL.createObjectURL(json);
  download.download = what + ".json";
  download.textContent = "Download " + what;
  download.hidden = false;
  const synthetic = inputs.some((input) => examples.has(input.files[0]));
  status.textContent = "Result: " + report.querySelector("h1").textContent + "." +
    (synthetic ? " The example is synthetic: its numbers were made up." : "");
}

/** One file goes where it was dropped, or to the first free side. Several replace all sides. */
function accept(files, target) {
  if (files.length > sides.length) throw new Error("Drop at most " + sides.length + " files.");
  if (files.length > 1) return sides.forEach((input, index) => put(input, files[index]));
  const aimed = target.closest?.(".slot")?.querySelector("input");
  put(aimed ?? sides.find((input) => input.files.length === 0) ?? sides.at(-1), files[0]);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  afresh((signal) => {
    if (chosen().length === 0) throw new Error("Choose a file first.");
    return evaluate(signal);
  });
});
form.addEventListener("input", ({ target }) => {
  if (target.type !== "file" && target !== token) afresh(showFiles);
});
for (const input of pickers) {
  input.addEventListener("change", () => afresh(evaluate));
  input.closest(".slot").querySelector(".remove").addEventListener("click", () => {
    put(input);
    input.focus();
    afresh(evaluate);
  });
}
example.addEventListener("click", () =>
  afresh(async (signal) => {
    const files = await Promise.all(pickers.map(async ({ dataset: { example: url } }) =>
      url && new File([await ask(url, { signal })], url.split("/").at(-1))
    ));
    signal.throwIfAborted();
    pickers.forEach((input, index) => put(input, files[index]));
    for (const input of chosen()) examples.add(input.files[0]);
    await evaluate(signal);
  }));
addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("dragging");
});
addEventListener("dragleave", () => form.classList.remove("dragging"));
addEventListener("drop", (event) => {
  form.classList.remove("dragging");
  const files = [...event.dataTransfer.files];
  if (files.length === 0) return;
  event.preventDefault();
  afresh((signal) => {
    accept(files, event.target);
    return evaluate(signal);
  });
});
showFiles();
`;
