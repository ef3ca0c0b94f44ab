import assert from "node:assert/strict";
import { CROSSCHECK } from "../../api/crosscheck.ts";
import { finish } from "../../api/work.ts";
import { Reader } from "../../core/json/reader.ts";
import { adapt, crosscheck } from "../../mod.ts";
import { accepted, context } from "../support/chains.ts";
import { utf8 } from "../support/mod.ts";

const FILE = '{"results": [{"command": "true", "times": [1, 1], "exit_codes": [0, 0]}]}';

/** How many times `work` parses {@link FILE}. */
function parses(work) {
  const { value } = Reader.prototype;
  let times = 0;
  Reader.prototype.value = function (...args) {
    const read = value.apply(this, args);
    if (read?.results?.[0]?.command === "true") times++;
    return read;
  };
  try {
    work();
  } finally {
    Reader.prototype.value = value;
  }
  return times;
}

Deno.test("a tool's file is read once and parsed once: bare, sealed or with a context", () => {
  const where = JSON.stringify(context()), sealed = accepted(adapt(FILE)).text;
  for (const [side, options] of [[FILE, {}], [FILE, { context: where }], [sealed, {}]]) {
    let reads = 0;
    const source = { feed: (sink) => void (reads++, sink.push(utf8(side))) };
    const compare = () => finish(CROSSCHECK.run([source, source], options));
    assert.equal(parses(() => assert.equal(compare().verdict, "CONSISTENT")), 2);
    assert.equal(reads, 2);
  }
  assert.equal(parses(() => accepted(adapt(FILE, { context: where }))), 1);
});

Deno.test("a table past the limit is too large, not malformed JSON", () => {
  const chunk = utf8("parse,time,1.25\n".repeat(65536));
  const endless = {
    feed(sink) {
      for (sink.push(utf8("lane,metric,value\n"));;) sink.push(chunk, true);
    },
  };
  assert.match(finish(CROSSCHECK.run([endless, endless], {})).reason, /larger than 256 MiB/);
});

Deno.test("very long lane names are told apart", () => {
  const lanes = Array.from({ length: 200 }, (_, index) => "x".repeat(17_000) + (1000 + index));
  const table = (last) =>
    `lane,value\n${lanes.map((lane, at) => `${lane},${at < 199 ? 1 : last}\n`).join("")}`;
  const { rows } = JSON.parse(crosscheck(table(1), table(2)).text).pairs[0];
  assert.deepEqual(rows.map(({ lane }) => lane), lanes);
  assert.deepEqual(rows.filter(({ verdict }) => verdict === "DIVERGENT").map(({ lane }) => lane), [
    lanes[199],
  ]);
});
