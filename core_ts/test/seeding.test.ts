import { expect, test } from "vitest";
import { batchSeed } from "../src/runtime/random.ts";

function seedOfText(text: string): number {
  let hash = 0x811c9dc5;
  for (const letter of text) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (((hash ^ (hash >>> 16)) >>> 0) % 2147483646) + 1;
}

test("a seed's digits are hashed as its text would be, at every length", () => {
  const powers = Array.from({ length: 16 }, (_, zeros) => 10 ** zeros);
  const near = powers.flatMap((power) => [power - 1, power, power + 1, 7 * power + 305]);
  for (const value of [...near, Number.MAX_SAFE_INTEGER]) {
    expect(batchSeed(value, value)).toBe(seedOfText(`${value}#${value}`));
  }
});
