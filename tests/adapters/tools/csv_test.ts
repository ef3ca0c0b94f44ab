import assert from "node:assert/strict";
import { detectTool, toolFile } from "../../../adapters/tools/file.ts";
import { cli } from "../../support/mod.ts";
import { compare, read } from "../../support/scores.ts";

const table = (...rows: string[]) => ["lane,metric,value,unit", ...rows, ""].join("\n");
const semicolons = (...values: string[]) =>
  "lane;metric;value\n" + values.map((value, index) => `x;m${index};${value}\n`).join("");

Deno.test("the example tables diverge on render alone", async () => {
  const files = ["old", "new"].map((name) => `examples/${name}.synthetic.csv`);
  const { code, stdout } = await cli(["crosscheck", ...files]);
  assert.equal(code, 3);
  assert.match(stdout, /^DIVERGENT.*render/);
  assert.equal(stdout.match(/ CONSISTENT/g)?.length, 2);
});

for (
  const [form, text] of Object.entries({
    "columns in any order and case": "Unit,VALUE,Metric,Lane\nms,1500,Time,a b\n",
    "synonyms and a row number": ",Benchmark,Measure,Result,Units\n0,a b,time,1.5,s\n",
    "semicolons and decimal commas": "lane;metric;value;unit\r\na b;time;1,5;s\r\n",
    "tabs and old Mac line ends": "lane\tmetric\tvalue\tunit\ra b\ttime\t1.5\ts",
    "a sep= line": "sep=:\nlane:metric:value:unit\na b:time:1.5:s\n",
    "titles and blank rows": '"Our results\n,,,\n\n' + table(",,,", "a b,time,1.5,s,,", "# end"),
    "quotes": '"lane","metric","value","unit"\n"a\nb", "time" ,"1,500.0","ms"\n',
    "a unit in the heading": "lane,metric,value (ms)\na b,time,1500\n",
    "a unit in the metric": "lane,metric,value\na b,time [ms],1500\n",
    "a unit in the cell": "lane,metric,value\na b,time,1500 ms\n",
    "no header": "a b,time,1.5,s\n",
    "a repeated header": table("c,time,1,s") + table("a b,time,1.5,s"),
    "a total": table("a b,time,1.5,s", "Total,,1.5"),
    "invisible differences": table("a\u00a0b,time,１.５,s"),
  })
) {
  Deno.test(`csv reads ${form}`, () => {
    const run = read("csv", text), { unit, kind, better, spread } = run.measure("a b", "time");
    assert.deepEqual(
      [run.value("a b", "time"), unit, kind, better, spread],
      [1.5, "s", "timing", "lower", undefined],
    );
  });
}

Deno.test("csv reads the numbers of any locale", () => {
  for (
    const [value, ...cells] of [
      [1234567.5, "1.234.567,5"],
      [1234567.5, "1,234,567.5"],
      [1234567, "12,34,567"],
      [1234.5, "1\u202f234,5"],
      [1234.5, "1'234.5"],
      [0.123, "0,123"],
      [0.125, "12,5 %"],
      [1234, "1,234E+03"],
      [-0.5, "−.5"],
      [-2, "(2)"],
      [1234, "1,234", "0.5"],
      [1.234, "1,234", "0,5"],
      [1234, "1.234", "0,5"],
      [1.234, "1.234", "0.5"],
      [1234, "1.234", "1.000.000"],
    ] as [number, ...string[]][]
  ) assert.equal(read("csv", semicolons(...cells)).value("x", "m0"), value, cells.join(" "));
});

Deno.test("csv refuses what it would have to guess, and names the line", () => {
  for (
    const [text, message] of [
      [semicolons("7", "1,234"), /line 3: "1,234" is ambiguous/],
      [semicolons("1.234"), /line 2: "1.234" is ambiguous/],
      [semicolons("1.234", "0,5", "0.5"), /line 2: "1.234" is ambiguous/],
      [table('x,m,"1,234"'), /line 2: "1,234" is ambiguous/],
      [table("x,m,1,5"), /line 2: the unit "5" is a number/],
      [table("x,m,1,234,ms"), /line 2: it has 5 cells for 4 columns/],
      [table('"x\ny",m,1', "x,m,1,5"), /line 4: the unit "5" is a number/],
      ["lane,metric,value,notes\nx,m,0,91\n", /line 2: "0,91" may be one number/],
      ["lane,metric,value,run\nx,m,1,234.5,\n", /line 2: "1,234.5" may be one number/],
      ["name,time,memory\nx,0,91,\n", /line 2: "0,91" may be one number/],
      [table("x,m,5%,ms"), /line 2: "5%" is not in "ms"/],
      [table("x,m,1,s", "x,m,1,B"), /line 3: .* does not convert to that of line 2/],
      [table("x,m,1", ",mean,2"), /line 3: .* has no lane/],
      [table('x,m,"1'), /line 2: a quote is never closed/],
      [table("x,acc,1", "x,accuracy,1"), /given twice/],
      ["x,m,1\n" + table("y,m,2"), /line 1 holds a value/],
      ["lane,metric,value,value\nx,m,1,2\n", /two columns are named value/],

      ["time,sort,5\n", /no header names a value column/],
    ] as const
  ) assert.throws(() => read("csv", text), { message }, text);
  assert.throws(() => read("csv", semicolons("1,234")), { hint: "Write 1234 or 1,2340." });
});

Deno.test("csv leaves prose alone, and keeps lanes that are named like trec_eval's measures", () => {
  assert.equal(detectTool(toolFile("Dear reader, hello.\nNothing here.\n")), undefined);
  assert.equal(read("csv", "map_insert\tp99\t5\n").value("map_insert", "p99"), 5);
});

Deno.test("csv takes repeated rows as samples, in any unit of one kind", () => {
  const run = read("csv", table("x,time,1,s", "x,Time,2000,ms", "x,time,0.05,min"));
  assert.equal(run.value("x", "time"), 2);
  assert.deepEqual(run.measure("x", "time").spread, { n: 3, stddev: 1 });
});

Deno.test("csv takes a missing value as a failure, even among good samples", () => {
  const failing = [
    "",
    "NaN",
    "-nan",
    "#DIV/0!",
    "#N/A",
    "inf",
    "timeout",
    "1e999",
    "1.2.3",
    "0x10",
    "5 Mar",
  ]
    .map((cell) => table("x,m,1", `x,m,${cell}`, "y,m,1"));
  for (const text of [...failing, "lane,metric,value,status\nx,m,0,failed\ny,m,1,ok\n"]) {
    const { verdict, rows } = compare(text, text);
    assert.equal(verdict, "INCOMPARABLE", text);
    assert.deepEqual(rows.map((row) => row.verdict), ["INCOMPARABLE", "CONSISTENT"]);
  }
  assert.match(JSON.stringify(compare(failing[3]!, failing[3]!)), /line 3 has \\"#DIV\/0!/);
});

Deno.test("csv never pools rows that another column tells apart", () => {
  for (const column of ["threads", "n", "commit"]) {
    const run = read("csv", `lane,metric,value,${column},run\nx,m,1,1,1\nx,m,3,1,2\nx,m,9,4,1\n`);
    assert.deepEqual([...run.lanes.keys()], [`x/${column}=1`, `x/${column}=4`]);
    assert.equal(run.value(`x/${column}=1`, "m"), 2);
    assert.match([...run.remarks.notes].join(), /tells rows apart.*differ only in run/);
  }
});

Deno.test("csv takes any other column as a field, unless it is a label", () => {
  const verdict = (column: string, options = {}) => {
    const side = (cell: string) => `lane,metric,value,${column}\nx,acc,1,${cell}\n`;
    return compare(side("p"), side("q"), options).verdict;
  };
  assert.deepEqual([verdict("threads"), verdict("model")], ["INCOMPARABLE", "INCOMPARABLE"]);
  for (const column of ["cpu", "commit", "date"]) assert.equal(verdict(column), "CONSISTENT");
  assert.equal(verdict("threads", { waive: ["threads"] }), "CONSISTENT");
});

Deno.test("field case 8: numbers are compared with their units", () => {
  const verdict = (a: string, b: string) =>
    compare(table(`x,time,${a}`), table(`x,time,${b}`), { tolerance: 0.01 }).verdict;
  assert.equal(verdict("999,us", "1.001,ms"), "CONSISTENT");
  assert.equal(verdict("5,us", "5,ms"), "DIVERGENT");
  assert.equal(verdict("5,ms", "5,B"), "INCOMPARABLE");
});

Deno.test("field case 10: a zero baseline gives a finite delta either way round", () => {
  const [zero, three] = [table("x,m,0"), table("x,m,3")];
  assert.equal(compare(zero, zero).verdict, "CONSISTENT");
  const both = [compare(zero, three), compare(three, zero)];
  assert.deepEqual(both.map(({ verdict, rows }) => [verdict, rows[0]!.delta]), [
    ["DIVERGENT", 1],
    ["DIVERGENT", -1],
  ]);
});

Deno.test("field case 11: a NaN or negative tolerance is refused", () => {
  for (const tolerance of ["nan", "-1"]) {
    assert.equal(compare(table("x,m,1"), table("x,m,100"), { tolerance }).verdict, "INVALID");
  }
});

Deno.test("field case 13: a one-sided lane is listed, and a policy can make it fail", () => {
  const [a, b] = [table("x,m,2", "y,m,800"), table("x,m,2")];
  const { verdict, rows, notCompared } = compare(a, b);
  assert.deepEqual([verdict, rows.map((row) => row.lane)], ["CONSISTENT", ["x"]]);
  assert.deepEqual(notCompared, [{ subject: "y", reason: "only in A" }]);
  assert.equal(compare(a, b, { policy: { require: [{ lane: "*" }] } }).verdict, "INCOMPARABLE");
});
