import assert from "node:assert/strict";
import { render } from "../../mod.ts";
import { htmlReport } from "../../report/html.ts";
import { breakable, longNames } from "../../report/html/names.ts";
import { plot } from "../../report/html/plot.ts";
import { roundsSection } from "../../report/html/rounds.ts";
import { python, testWithPython } from "../support/mod.ts";
import { AWKWARD, comparedLanes, filledWith, report, row } from "../support/reports.ts";

const READ = `
import json, sys
from html.parser import HTMLParser
class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)
    def handle_starttag(self, tag, attrs): self.tags.append([tag, attrs])
    def handle_data(self, data): self.text += data
print(json.dumps([{"tags": p.tags, "text": p.text} for p in map(Page, json.load(sys.stdin))]))`;

testWithPython("HTML keeps users' text as text, and has nothing to run or load", async () => {
  // A long name is laid out otherwise, so each text is held against a harmless one of its length.
  const harmless = (text) => "Q".repeat(text.length);
  const texts = ["PLACE", ...AWKWARD.flatMap(([text]) => [text, harmless(text)])];
  const pages = texts.map(filledWith).map(htmlReport);
  const [plain, ...others] = JSON.parse(await python(READ, JSON.stringify(pages)));
  assert.equal(plain.text.match(/PLACE/g).length, 22);
  AWKWARD.forEach(([text, shown], index) => {
    const [awkward, twin] = others.slice(2 * index);
    assert.deepEqual(awkward.tags, twin.tags);
    assert.equal(awkward.text, twin.text.split(harmless(text)).join(shown));
  });
  assert.equal(plain.tags.filter(([tag]) => tag === "style").length, 1);
  assert.doesNotMatch(pages[0], /<script|<link| (style|src|href|on\w+)=|url\(|@import/);
});

Deno.test("HTML holds all of a thousand lanes, folded after the worst", () => {
  const html = render(comparedLanes(1000), "html");
  assert.equal(new Set(html.match(/>lane-\d+</g)).size, 1000);
  assert.match(html, /<summary>980 more rows \(80 DIVERGENT, 900 CONSISTENT\)/);
  assert.match(html, />lonely</);
});

Deno.test("HTML counts the agreeing metrics when it lists none", () => {
  assert.match(htmlReport(report({ agreeingOmitted: 7 })), /7 more metrics agree/);
});

Deno.test("the plot puts a delta against its own tolerance", () => {
  const at = (delta, tolerance) => /"mark" x="(.*?)%"/.exec(plot(row({ delta, tolerance })))[1];
  assert.match(plot(row()), /<rect x="30%" width="40%"/);
  assert.deepEqual(
    [at(0, 0.01), at(0.005, 0.01), at(-0.2, 0.2), at(0.1, 0.01), at(2, 0.01)],
    ["50", "60", "30", "83", "96"],
  );
  assert.deepEqual([at(0, 0), at(-1e-12, 0)], ["50", "4"]);
  assert.doesNotMatch(plot(row({ tolerance: 0 })), /<rect/);
});

Deno.test("the plot clamps a whisker, and leaves a clamped end open", () => {
  const whisker = (interval) => /"whisker">(.*?)<\/g>/.exec(plot(row({ interval })))[1];
  assert.match(whisker([-0.005, 0.01]), /^<line x1="40%" x2="70%"[^>]*>(<line[^>]*>){2}$/);
  assert.match(whisker([-1e308, Infinity]), /^<line x1="4%" x2="96%"[^>]*>$/);
});

Deno.test("a long name leads with what tells it apart, and breaks between words", () => {
  const lanes = ["Encode/size=0.5", "Decode/size=0.5"].map((end) =>
    `example.com/codec/json/${end}`
  );
  assert.equal(longNames(["short"]), undefined);
  assert.equal(
    longNames(lanes)(lanes[1]),
    "Decode/size=0.5 <small>in example.com/codec/json/</small>",
  );
  const alone = "tests/test_big.py::test_read[a/b]";
  assert.match(longNames([alone])(alone), /^test_read\[a\/b\] <small>in tests\/test_big.py::</);
  assert.equal(
    breakable("in parseVeryLargeDocumentsQuickly"),
    "in parse<wbr>Very<wbr>Large<wbr>Documents<wbr>Quickly",
  );
});

Deno.test("a long name leads with no part that is another's too, or half of a parameter", () => {
  const leads = (...lanes) =>
    lanes.map(longNames(lanes)).map((html) => html.replace(/<wbr>| <small>.*/g, ""));
  const alike = ["BM_SerializeLargeDocument/1024", "BM_DeserializeLargeDocument/1024"];
  assert.deepEqual(leads(...alike), alike);
  assert.deepEqual(leads(alike[0], alike[0]), ["1024", "1024"]);
  assert.deepEqual(
    leads(...[4, 8].map((n) => `BM_SerializeLargeDocument/threads:${n}`)),
    ["threads:4", "threads:8"],
  );
  assert.deepEqual(
    leads(...[64, 512].map((n) => `BM_Insert<std::map<int, long>>/${n}/real_time`)),
    ["64/real_time", "512/real_time"],
  );
});

Deno.test("HTML says that rows are only those listed when some are left out", () => {
  const rows = [row()];
  assert.match(htmlReport(report({ rows, agreeingOmitted: 7 })), /1 CONSISTENT listed</);
  assert.match(htmlReport(report({ rows, summary: "Geometric mean." })), /1 CONSISTENT</);
});

Deno.test("HTML breaks a side's long path between its words", () => {
  const path = "examples/replay/median.py", sides = [{ label: "A", name: path, description: path }];
  assert.match(htmlReport(report({ sides })), /<h3>examples\/<wbr>.*<p>examples\/<wbr>/);
});

Deno.test("the plot takes more rounds than a call takes arguments", () => {
  const flat = Array(200_000).fill(10);
  assert.match(roundsSection([row({ rounds: [flat, flat] })]), /200,?000 rounds/);
});

Deno.test("the plot of many rounds is small, and keeps a lone outlier", () => {
  const flat = Array(10_000).fill(10),
    html = roundsSection([row({ rounds: [flat, flat.with(7777, 90)] })]);
  assert.ok(html.length < 20_000);
  assert.match(html, /class="second"><polyline points="[^"]* 77\.78,0\.0 /);
  assert.equal(roundsSection([row()]), "");
});
