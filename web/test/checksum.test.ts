import { crc32 } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checksum } from "../src/checksum.ts";

test("the page's checksum is zlib's, also past the end of its buffer", () => {
  const text = fc.string({ unit: "binary" });
  const agrees = fc.property(text, text, fc.nat(3000), (first, piece, copies) => {
    const second = piece.repeat(copies);
    expect(checksum(second, checksum(first, 0))).toBe(crc32(first + second));
  });
  fc.assert(agrees, { seed: 1 });
});
