// A user's program, which .ci/packaging copies into projects that depend on the package.
import { readFileSync } from "node:fs";
import { crosscheck } from "@receipts/crosscheck";
import { createHandler } from "@receipts/crosscheck/server";

const a = readFileSync("a.json"), b = readFileSync("b.json");

async function post(body) {
  const request = new Request("http://localhost/v1/crosscheck", { method: "POST", body });
  const { verdict, dual_receipt } = await (await createHandler()(request)).json();
  return `${verdict} ${dual_receipt}`;
}

function form(padding) {
  const body = new FormData();
  body.set("a", new Blob([a, " ".repeat(padding)]), "a.json");
  body.set("b", new Blob([b]), "b.json");
  return body;
}

const { verdict, hash } = crosscheck(a, b);
console.log(`library ${verdict} ${hash}`);
console.log(`json ${await post(`{"a":${a},"b":${b}}`)}`);
console.log(`multipart ${await post(form(0))}`);
// The server treats bodies of 1 MiB or more differently, and differently in each runtime.
console.log(`large ${await post(form(2 ** 21))}`);
