import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Fraction, readJson } from "../src/front/read/json.ts";
import { Game, load, SpecError } from "../src/index.ts";
import { ashdeckText, problemOf, specText } from "./specs.ts";

function plain(value) {
  if (value instanceof Fraction) return value.value;
  if (value instanceof Map) return Object.fromEntries([...value].map(([k, v]) => [k, plain(v)]));
  return Array.isArray(value) ? value.map(plain) : value;
}

describe("the JSON reader", () => {
  test("reads what JSON.parse reads", () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(fc.boolean(), fc.maxSafeInteger(), fc.constantFrom(null, 0.25, 1e-7)),
        fc.string({ unit: "binary" }),
        fc.array(tie("value"), { maxLength: 4 }),
        fc.dictionary(fc.string(), tie("value"), { maxKeys: 4 }),
      ),
    }));
    const property = fc.property(value, fc.constantFrom("", "\t"), (json, indent) => {
      const text = JSON.stringify(json, null, indent);
      expect(plain(readJson(text, "test"))).toEqual(JSON.parse(text));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test.each([
    ['{"a": {"b/c": 1, "b/c": 2}}', "/a/b~1c", "twice"],
    ['{"a": [9007199254740992]}', "/a/0", "2^53"],
    ['{"a": "\\ud800"}', "/a", "surrogate"],
    ['{"a": "x\\udc00"}', "/a", "surrogate"],
    ['{\n"a": 1,\n}', "", "line 3"],
    ['{"a": 01}', "", "expected"],
    ["{} {}", "", "after the end"],
  ])("refuses %s", (text, at, says) => {
    expect(problemOf(text)).toEqual({ at, message: expect.stringContaining(says) });
  });

  test("takes a byte order mark and CRLF", () => {
    const saved = `\ufeff${ashdeckText.replaceAll("\n", "\r\n")}`;
    expect(new Game(load(saved)).play()).toBe(new Game(load(ashdeckText)).play());
  });

  test("counts the size of a file in bytes", () => {
    expect(load(specText({ doc: "x".repeat(6_000_000) })).meta.id).toBe("test");
    expect(problemOf(specText({ doc: "中".repeat(6_000_000) })).message).toContain("16 MB");
  });

  test("does not recurse into endless nesting", () => {
    expect(problemOf("[".repeat(100_000)).message).toContain("100 deep");
  });
});

describe("load", () => {
  const overlay = JSON.stringify({ extends: "../base/game.json", params: { handSize: 2 } });

  test("asks read for a base by its path from the spec's own", () => {
    const read = (path) => (path === "games/base/game.json" ? ashdeckText : null);
    const game = new Game(load(overlay, { path: "games/short/play_spec.json", read }));
    expect(game.state.hand).toHaveLength(2);
  });

  test("says so when it cannot read a base", () => {
    expect(problemOf(overlay)).toEqual({
      at: "/extends",
      message: "cannot read ../base/game.json: load was given no read function",
    });
  });

  test("gives a spec or a SpecError for any damaged text", () => {
    const junk = fc.constantFrom("", '"', "(", "]", "'", "{", "\\", ".", " in ", "-", "1.5", "\n");
    const outcomes = new Set();
    const property = fc.property(fc.nat(ashdeckText.length), fc.nat(3), junk, (at, cut, text) => {
      try {
        outcomes.add(load(ashdeckText.slice(0, at) + text + ashdeckText.slice(at + cut)).meta.seed);
      } catch (error) {
        expect(error).toBeInstanceOf(SpecError);
        outcomes.add("refused");
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
    expect([...outcomes]).toEqual(expect.arrayContaining([20261014, "refused"]));
  });
});
