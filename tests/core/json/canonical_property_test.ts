import assert from "node:assert/strict";
import * as fc from "fast-check";
import { canonical, crosscheck, explain, verifyChain } from "../../../mod.ts";
import { jsonText, runs, SEED } from "../../support/arbitraries.ts";
import { accepted, context, PYTHON, receipt, refused, sha, ZEROS } from "../../support/chains.ts";
import { python, testWithPython } from "../../support/mod.ts";

testWithPython("random values have python3's canonical forms, as values and streamed", async () => {
  const texts = await fc.sample(jsonText, runs(1500));
  const expected = JSON.parse(
    await python(
      `${PYTHON}
U = lambda value: json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
values = map(json.loads, json.load(sys.stdin))
print(json.dumps([[A(v), U(v), json.dumps(v, sort_keys=True)] for v in values]))`,
      JSON.stringify(texts),
    ),
  );
  texts.forEach((text, index) => {
    const [ascii, utf8, spaced] = expected[index];
    assert.equal(canonical(text).text, ascii, text);
    assert.equal(canonical(text, "spaced-ascii").text, spaced, text);
    assert.equal(verifyChain(receipt(text, ascii).text).valid, true, text);
    const value = canonical(text, "compact-utf8");
    const streamed = verifyChain(receipt(text, utf8, "stdlib").text);
    if (utf8.isWellFormed()) assert.deepEqual([value.text, streamed.valid], [utf8, true], text);
    else for (const result of [value, streamed]) refused(result, /surrogate/);
  });
});

/** Prints pairs of a float token and Python's spelling of its value. */
const SPELLINGS = `
import json, math, random, struct
from decimal import Decimal
random.seed(${SEED})
tokens = []
def around(x):
    tokens.append(repr(x))
    for digits in (15, 16, 17, 18):
        near = Decimal(f"{x:.{digits - 1}e}")
        for step in (-1, 0, 1):
            text = f"{near + Decimal(step).scaleb(near.as_tuple().exponent):f}"
            tokens.append(text if "." in text else text + ".0")
for _ in range(5000):
    x = struct.unpack("d", random.randbytes(8))[0]
    if math.isfinite(x): tokens += [repr(x), f"{x:.17e}"]
for _ in range(2500):
    around(random.random())
    around(random.uniform(-10, 10) * 10.0 ** random.randint(-6, 17))
    around(round(random.uniform(0, 1000), random.randint(1, 12)))
    around(random.getrandbits(53) / 2 ** random.randint(0, 8))
for edge in [2.0 ** n for n in range(-20, 60)] + [10.0 ** n for n in range(-7, 24)]:
    for x in (math.nextafter(edge, 0), edge, math.nextafter(edge, math.inf)): around(x)
pairs = [[token, repr(float(token))] for token in tokens]
print(json.dumps(pairs))`;

let spellings;
const pairs = () => spellings ??= python(SPELLINGS).then(JSON.parse);

testWithPython("doubles and near-shortest spellings are respelled as python3 does", async () => {
  const all = await pairs();
  const respelled = all.filter(([token, spelled]) => token !== spelled).length;
  assert.ok(respelled > 50_000 && all.length - respelled > 20_000);
  for (let at = 0; at < all.length; at += 500) {
    const batch = all.slice(at, at + 500);
    const [given, wanted] = [0, 1].map((side) => `[${batch.map((pair) => pair[side])}]`);
    assert.deepEqual(canonical(given).text.split(","), wanted.split(","));
    if (verifyChain(receipt(given, wanted).text).valid) continue;
    const wrong = batch.filter((pair) => !verifyChain(receipt(...pair).text).valid);
    assert.fail(`streamed differently from python3: ${JSON.stringify(wrong)}`);
  }
});

testWithPython("crosscheck() reads a metric to the last bit, however it is spelled", async () => {
  const some = (await pairs()).filter((_, index) => index % 7 === 0);
  const side = (spell) => {
    const payload = (write) =>
      `{"context":${canonical(context()).text},"results":[{"lane":"x","metrics":{${
        some.map((pair, index) => `"m${100000 + index}":${write(pair)}`)
      }},"state":"MEASURED"}]`;
    const hash = sha(`${ZEROS}${payload((pair) => pair[1])}}`);
    return `${payload(spell)},"prev_hash":"${ZEROS}","chain_hash":"${hash}"}`;
  };
  const a = side(([token]) => token);
  accepted(verifyChain(a));
  const rows = explain(crosscheck(a, side(([, spelled]) => spelled), { tolerance: 0 })).rows;
  assert.equal(rows.length, some.length);
  for (const { metric, a, b } of rows) {
    const [token] = some[Number(metric.slice(1)) - 100000];
    assert.deepEqual([a, b], [Number(token), Number(token)], token);
  }
});
