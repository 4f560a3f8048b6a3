import { crc32 as zlibCrc32 } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { crc32 } from "../src/host/crc32.ts";
import { orNull } from "../src/runtime/errors.ts";
import * as ints from "../src/runtime/ints.ts";
import { MODULUS, Stream } from "../src/runtime/random.ts";

const MAX = Number.MAX_SAFE_INTEGER;
const anInt = fc.oneof(
  fc.integer({ min: -9, max: 9 }),
  fc.maxSafeInteger(),
  fc.constantFrom(MAX, -MAX, MAX - 1, 2 ** 52, 2 ** 31, -(2 ** 31), 94906266, 94906265 ** 2 - 1),
);

function holds(...parts) {
  fc.assert(fc.property(...parts), { seed: 1, numRuns: 2000 });
}

function floor(a, b) {
  if (b === 0n) return null;
  return (a - (((a % b) + b) % b)) / b;
}

/** Null stands for a fault. `toBe` tells 0 from -0. */
function inRange(exact) {
  return exact === null || exact > BigInt(MAX) || exact < -BigInt(MAX) ? null : Number(exact);
}

test.each([
  ["+", (a, b) => ints.fit(a + b, 0), (a, b) => a + b],
  ["*", (a, b) => ints.fit(a * b, 0), (a, b) => a * b],
  ["//", (a, b) => ints.floorDiv(a, b, 0), floor],
  ["%", (a, b) => ints.modulo(a, b, 0), (a, b) => (b ? a - b * floor(a, b) : null)],
  ["ceil_div", (a, b) => ints.ceilDiv(a, b, 0), (a, b) => (b ? -floor(-a, b) : null)],
  ["round_div", (a, b) => ints.roundDiv(a, b, 0), (a, b) => floor(2n * a + b, 2n * b)],
  ["scale", (a, b, c) => ints.scale(a, b, c, 0), (a, b, c) => floor(a * b, c)],
  ["compound", (a, b, c) => ints.compound(a, b, c, 5, 0), (a, b, c) => floor(a * b ** 5n, c ** 5n)],
  ["pow", (a) => ints.power(a, 3, 0), (a) => a ** 3n],
])("%s is exact, or faults", (_, ours, exact) => {
  holds(anInt, anInt, anInt, (...args) => {
    expect(orNull(() => ours(...args))).toBe(inRange(exact(...args.map(BigInt))));
  });
});

test("isqrt is exact", () => {
  holds(anInt.map(Math.abs), (x) => {
    const root = BigInt(ints.isqrt(x, 0));
    expect(root * root <= x && (root + 1n) ** 2n > x).toBe(true);
  });
});

test("a stream advances as MINSTD does", () => {
  holds(fc.integer({ min: 1, max: MODULUS - 1 }), (position) => {
    const stream = new Stream("main");
    stream.restart(position);
    stream.below(6);
    expect(stream.position).toBe(Number((BigInt(position) * 48271n) % BigInt(MODULUS)));
  });
});

test("the checksum is zlib's, in pieces too", () => {
  const text = fc.string({ unit: "binary" });
  holds(text, text, (a, b) => {
    expect(crc32(b, crc32(a, 0))).toBe(zlibCrc32(a + b));
  });
});
