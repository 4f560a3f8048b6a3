import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { compileExpression, compileProgram } from "../src/compiler/program.ts";
import { readModel } from "../src/load.ts";
import { Game, link } from "../src/player.ts";
import { stateAfter, textDoing } from "./specs.ts";

describe("a copy is made wherever its absence would show", () => {
  const sections = {
    state: { xs: "[int] = [1, 2]", grid: "[[int]] = [[1], [2]]" },
    derived: { fixed: "[[7]]", firstRow: "grid[0]" },
    functions: {
      same: { args: ["ys: [int]"], returns: "[int]", do: "return ys" },
      grow: { do: ["xs.push(3)", "grid[0].push(3)"] },
      growThenCount: { args: ["ys: [int]"], returns: "int", do: ["grow()", "return len(ys)"] },
      twins: { returns: "[[int]]", do: ["let ys = [1]", "ys.push(2)", "return [ys, ys]"] },
    },
  };

  test.each([
    [["let ys = xs", "if true: grow()", "n = len(ys)"], 2],
    [["let ys = same(same(xs))", "xs = xs + [3]", "n = len(ys)"], 2],
    [["let ys = firstRow", "grow()", "n = len(ys)"], 1],
    [["let ys = grid[0] if n == 0 else xs", "grow()", "n = len(ys)"], 1],
    [["let rows = [row for row in reversed(grid)]", "grow()", "n = len(rows[1])"], 1],
    [["for x in xs:", "  grow()", "  n += 1"], 2],
    [["n = growThenCount(xs)"], 2],
    [["grid = twins()", "grid[0].clear()", "n = len(grid[1])"], 2],
    [["grid = repeat([1], 2)", "grid[0].clear()", "n = len(grid[1])"], 1],
    [["grid = grid + grid", "grid[0].clear()", "n = len(grid[2])"], 1],
    [["grid = fixed", "grid[0][0] = 1", "n = fixed[0][0]"], 7],
    [["for i in range(2):", "  let ys = [5]", "  n += ys.pop()"], 10],
  ])("%j", (lines, n) => {
    expect(stateAfter(lines, sections).n).toBe(n);
  });

  test("and nowhere else", () => {
    const lines = ["let row = firstRow", "for x in same(row): n += x", "xs.push(len(fixed[0]))"];
    const source = compileProgram(readModel(textDoing(lines, sections)), {});
    const [verb] = /do\$go\(\) \{.*?can\$go/s.exec(source);
    expect(verb).toContain("$firstRow");
    expect(verb).not.toMatch(/slice|copy/);
  });
});

describe("text stays text", () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it must not become a placeholder
  const hostile = '</script><!-- */ `${fail()}` " \u2028fail() \u202e 😀';
  const text = textDoing([`words = '${hostile}' # ${hostile}`], {
    state: { words: "text" },
    doc: hostile,
    functions: { idle: { doc: `@ts-nocheck\n${hostile}`, do: [] } },
  });

  test("in the page, which needs no eval and no host API", () => {
    const source = compileExpression(readModel(text));
    expect(source).not.toMatch(/<\/|<!|[^\n -~]/);
    const compiled = runInNewContext(source, {}, { contextCodeGeneration: { strings: false } });
    const game = new Game(link(compiled));
    game.act("go");
    expect(game.state.words).toBe(hostile);
  });

  test("in the comments of typed source", () => {
    const source = compileProgram(readModel(text), { typed: true });
    expect(source).toContain("// words = '</script>");
    expect(source).not.toMatch(/[\u2028\u202e]|\/\/ @ts/);
  });
});

test("a local may have the name of anything that compiled code uses", () => {
  const names = ["fit", "tick", "Math", "String", "arguments", "this", "undefined", "compiled"];
  const lines = names.map((name) => `let ${name} = 1`);
  const total = `n = sum([abs(${names.join(" + ")}) for class in [text(n)]])`;
  expect(stateAfter([...lines, total]).n).toBe(names.length);
});
