/** Generators of JSON text for the seeded property tests. */
import * as fc from "fast-check";

export const SEED = 20260905;

export function runs(numRuns) {
  return { seed: SEED, numRuns };
}

const AWKWARD = [
  ...'"\\/\b\f\n\r\t\0\x1f\x7f\x80 !#09az~é\u2028\ud7ff\ue000\ufeff\ufffd\uffff\u{10000}😀\u{10ffff}',
  "\ud800",
  "\udfff",
];

const text = fc.oneof(
  fc.string({ maxLength: 12 }),
  fc.string({ unit: fc.constantFrom(...AWKWARD), maxLength: 4 }),
  fc.string({ unit: "binary", maxLength: 4 }),
  fc.constantFrom("__proto__", "constructor", "9", "10", "prev_hash", "chain_hash", "metric_name"),
);

/** A string token, as written plainly or with every unit escaped. */
function token(value, escaped) {
  if (!escaped) return JSON.stringify(value);
  const units = value.split("").map((unit) => unit.charCodeAt(0).toString(16).toUpperCase());
  return `"${units.map((hex) => `\\u${hex.padStart(4, "0")}`).join("")}"`;
}

const double = fc.double({ noNaN: true, noDefaultInfinity: true });

export const numberText = fc.oneof(
  fc.integer().map(String),
  fc.bigInt(-(2n ** 70n), 2n ** 70n).map(String),
  double.map((value) => value.toExponential()),
  fc.tuple(fc.integer(), fc.integer({ min: 1, max: 20 }))
    .map(([value, places]) => (value / 7919).toFixed(places)),
  fc.constantFrom("0", "-0", "0.0", "-0.0", "1.0", "1E5", "1e+16", "0.00001", "1e-400", "5e-324"),
);

const space = fc.constantFrom("", "", " ", "\n      ", "\r\n\t");

/** JSON text with any spelling, spacing and order of keys. */
export const jsonText = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      numberText,
      fc.tuple(text, fc.boolean()).map(([value, escaped]) => token(value, escaped)),
      fc.constantFrom("true", "false", "null"),
    ),
    fc.tuple(fc.array(tie("value"), { maxLength: 4 }), space)
      .map(([items, gap]) => `[${gap}${items.join(`${gap},${gap}`)}${gap}]`),
    fc.tuple(
      fc.uniqueArray(fc.tuple(text, fc.boolean(), tie("value")), {
        maxLength: 6,
        selector: ([key]) => key,
      }),
      space,
    ).map(([members, gap]) => {
      const parts = members.map(([key, escaped, value]) =>
        `${token(key, escaped)}${gap}:${gap}${value}`
      );
      return `{${gap}${parts.join(`${gap},${gap}`)}${gap}}`;
    }),
  ),
})).value;

const byte = fc.oneof(
  fc.nat(255),
  fc.constantFrom(...new TextEncoder().encode('{}[]",:\\u.eE+-019 \n\0')),
);

/** A function that gives a copy of some bytes with a few replaced, inserted or deleted. */
export const mutation = fc.array(
  fc.tuple(fc.noBias(fc.nat(1e6)), fc.nat(2), fc.array(byte, { maxLength: 2 })),
  { minLength: 1, maxLength: 3 },
).map((edits) => (bytes) => {
  const copy = [...bytes];
  for (const [at, removed, added] of edits) copy.splice(at % (copy.length + 1), removed, ...added);
  return Uint8Array.from(copy);
});
