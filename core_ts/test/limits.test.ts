import { afterEach, describe, expect, test, vi } from "vitest";
import { Game, GaveUp, load } from "../src/index.ts";
import { createKernel } from "../src/kernel.ts";
import { problemOf, specText, stateAfter, textDoing, thrownBy } from "./specs.ts";

const LONG = 5000;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

vi.setConfig({ testTimeout: 60_000 });
afterEach(() => vi.restoreAllMocks());

describe("within the limits everything runs", () => {
  test.each([
    ["a sum", [`n = ${times(LONG, () => "1").join(" + ")}`], LONG],
    ["comparisons", [`n = int(${times(LONG, (i) => `n + ${i}`).join(" < ")})`], 1],
    ["conditionals", [`n = ${times(LONG, () => "1 if n > 0 else ").join("")}7`], 7],
    ["elifs", ["if n > 0: n = 1", ...times(LONG, () => "elif n > 0: n = 1"), "else: n = 7"], 7],
  ])("a long chain of %s", (_, lines, n) => {
    expect(stateAfter(lines).n).toBe(n);
  });

  test("chains inside chains, as deep as they may go", () => {
    const chain = (inner) =>
      `(1 if n > 2 else 1 if n > 1 else ${inner} * 1 * 1 * 1 * 1 + 1 + 0 + 0)`;
    const branches = (i) =>
      ["if n > 0: n = 1", ...times(6, () => "elif n > 0: n = 1"), "else:"].map(
        (line) => " ".repeat(i) + line,
      );
    const innermost = `${" ".repeat(100)}n = ${times(100, () => 0).reduce(chain, "n")}`;
    expect(stateAfter([...times(100, branches).flat(), innermost]).n).toBe(100);
  });

  test("a hundred million passes, and ten million values", () => {
    const lines = [
      "let grid = repeat(repeat(0, 100000), 100)",
      "grid[0][0] = 1",
      "while n < 100000000 limit 100000000: n += grid[0][0]",
    ];
    expect(stateAfter(lines).n).toBe(100_000_000);
  });

  test("a text that grows to its limit a code point at a time", () => {
    const grow = (count) => ["let s = ''", `for i in range(${count}): s += '😀😀'`, "n = 1"];
    expect(stateAfter(grow(50_000)).n).toBe(1);
    expect(thrownBy(() => stateAfter(grow(50_001))).code).toBe("limit");
  });
});

describe("a step is given up, at its line", () => {
  function hurryTheClock() {
    let now = 0;
    vi.spyOn(Date, "now").mockImplementation(() => (now += 1000));
  }

  const ENDLESS = "while true limit 9000000000000000:";
  const doubling = times(60, (i) => [`f${i}`, { do: i < 59 ? times(2, () => `f${i + 1}()`) : [] }]);

  test.each([
    ["a loop", ["n = 1", `${ENDLESS} n = 2`], "/verbs/go/do/1"],
    ["dear built-ins", [ENDLESS, " n = compound(1, 3, 3, 10000)"], "/verbs/go/do/1"],
    ["a tree of calls", ["f0()"], expect.stringMatching(/^\/functions\/f\d+\/do\/0$/)],
  ])("when %s would hang", (_, lines, at) => {
    const game = new Game(load(textDoing(lines, { functions: Object.fromEntries(doubling) })));
    hurryTheClock();
    const error = thrownBy(() => game.act("go"));
    expect(error).toBeInstanceOf(GaveUp);
    expect(error.at).toEqual(at);
    expect(() => game.digest()).toThrow(GaveUp);
  });

  test("when it would fill memory", () => {
    const lines = ["n = 1", "n = len([range(100000) for i in range(100000)][0])"];
    expect(thrownBy(() => stateAfter(lines))).toMatchObject({
      name: "GaveUp",
      at: "/verbs/go/do/1",
    });
  });

  test("but not for the time that earlier steps took", () => {
    const game = new Game(load(textDoing(["for i in range(5000): n += 1"])));
    hurryTheClock();
    expect(JSON.parse(game.play("first", 100)).n).toBe(500_000);
  });

  test("and then measuring stops", () => {
    const handle = createKernel({ library: "" });
    handle({ cmd: "load", spec: JSON.parse(textDoing([`${ENDLESS} n = 2`])) });
    hurryTheClock();
    expect(handle({ cmd: "measure", base_seed: 1, count: 50 })).toMatchObject({
      ends: "g",
      metrics: { won: [null] },
      gave_up_at: "/verbs/go/do/0",
    });
  });
});

test("a spec beyond what the engine can parse is a SpecError", () => {
  const args = times(LONG, (i) => `a${i} in range(1)`);
  expect(problemOf(specText({ verbs: { go: { args } } })).message).toContain("too large");
});
