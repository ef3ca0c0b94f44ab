import assert from "node:assert/strict";
import { NameMap } from "../../core/name_map.ts";

const LONG = "x".repeat(16_383);

Deno.test("a NameMap acts as a Map does, on keys of any length", () => {
  const names = [
    "",
    "0 1 ",
    LONG,
    `${LONG}a`,
    `${LONG}\ud800`,
    `${LONG}\ud801`,
    LONG + LONG,
    `${LONG}a`,
  ];
  const entries = names.map((name, index) => [name, index]);
  const ours = new NameMap(entries), plain = new Map(entries), visited = [];
  for (const name of [LONG + LONG, `${LONG}b`]) assert.equal(ours.delete(name), plain.delete(name));
  for (const name of names) {
    assert.deepEqual([ours.has(name), ours.get(name)], [plain.has(name), plain.get(name)]);
  }
  ours.forEach((value, name) => visited.push([name, value]));
  for (const found of [[...ours], visited, [...new Map(ours)]]) assert.deepEqual(found, [...plain]);
  assert.deepEqual([[...ours.keys()], ours.size], [[...plain.keys()], plain.size]);
});

Deno.test("a NameMap gives the runtime no string that it would hash by length", () => {
  const map = new NameMap([[`${LONG}a`, 1], [`${LONG}b`, 2]]);
  assert.deepEqual([...Map.prototype.keys.call(map)].map((key) => typeof key), [
    "object",
    "object",
  ]);
});
