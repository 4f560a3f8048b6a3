import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Game, load } from "../src/index.ts";
import { createKernel } from "../src/kernel.ts";
import { ashdeckText, problemOf, specText, thrownBy } from "./specs.ts";

const fourInARow = load(
  readFileSync(new URL("../../examples/four_in_a_row/play_spec.json", import.meta.url), "utf8"),
);
const SEEDS = Array.from({ length: 60 }, (_, i) => 7919 * (i + 1));

function wins(spec, policy, options = {}) {
  return SEEDS.filter((seed) => {
    const game = new Game(spec, { seed, ...options });
    game.play(policy);
    return game.won;
  }).length;
}

/** A guess at the top card of two. */
function guessing(search, sections = {}) {
  return specText({
    state: { deck: { type: "[int]", hidden: true }, right: "bool" },
    setup: "deck = main.shuffle([0, 1])",
    verbs: { guess: { args: ["card in [0, 1]"], do: "right = card == deck[0]" } },
    goals: [{ id: "end", when: "steps == 1", won: "right" }],
    search,
    ...sections,
  });
}
const honest = { redeal: "deck = main.shuffle(sorted(deck))" };

test.each([
  ["takes a win", [0, 1, 0, 1, 0, 1], 0],
  ["blocks a loss", [0, 5, 0, 5, 1, 5], 5],
])("at four in a row it %s", (_, columns, best) => {
  for (const seed of [1, 2, 3]) {
    const game = new Game(fourInARow, { seed });
    for (const column of columns) game.act("drop", column);
    expect(game.choose("search:300")).toEqual(["drop", best]);
  }
});

test("it finds the one winning move of Nim with heaps of 3, 4 and 5", () => {
  const take = {
    args: ["heap in range(3)", "n in range(1, heaps[heap] + 1)"],
    do: "heaps[heap] -= n",
  };
  const nim = specText({
    players: { count: 2, current: "steps % 2" },
    state: { heaps: "[int] = [3, 4, 5]" },
    verbs: { take },
    goals: [{ id: "last", when: "sum(heaps) == 0", won: "me != mover" }],
  });
  expect(new Game(load(nim)).choose("search:20000")).toEqual(["take", 0, 2]);
});

test.each([
  ["by a tree", {}],
  ["by trials", { policies: { default: "choose guess(0)" } }],
])("its move %s is the same whatever the secrets and the streams hold", (_, sections) => {
  const spec = load(guessing(honest, sections));
  for (const seed of SEEDS) {
    const game = new Game(spec, { seed });
    const save = JSON.parse(game.save());
    const move = game.choose("search:40");
    expect(JSON.parse(game.save())).toEqual(save);
    save.state.deck.reverse();
    save.streams = { main: 5, policy: 6 };
    expect(Game.restore(spec, save).choose("search:40")).toEqual(move);
  }
  // The same search wins every time once its redeal lets it peek.
  expect(wins(load(guessing({ redeal: "return" }, sections)), "search:40")).toBe(SEEDS.length);
});

test("it cannot call a coin that is still to be tossed", () => {
  const verbs = { guess: { args: ["side in [0, 1]"], do: "right = side == main.roll(0, 1)" } };
  expect(wins(load(guessing(honest, { verbs })), "search:40")).toBeLessThan(42);
});

test("it improves on a policy", () => {
  const spec = load(JSON.stringify({ ...JSON.parse(ashdeckText), search: honest }));
  const hard = { preset: "hard" };
  expect(wins(spec, "search:100", hard)).toBeGreaterThan(wins(spec, "default", hard) + 8);
});

test("it steers by value up to its depth, but a win outweighs any value", () => {
  const race = (goal) =>
    specText({
      state: { gold: "int", miles: "int" },
      verbs: { dig: { do: "gold += 1000" }, walk: { do: "miles += 1" } },
      goals: [{ id: "home", when: `miles == ${goal}`, won: true }],
      search: { value: "gold", depth: 1 },
    });
  const moves = [2, 1].map((goal) => new Game(load(race(goal))).choose("search:20"));
  expect(moves).toEqual([["dig"], ["walk"]]);
});

test("a playout that faults counts against its move, and ends nothing", () => {
  const verbs = { fall: { do: "n = 1 // n" }, stand: { do: "n = 1" } };
  const goals = [{ id: "end", when: "n == 1", won: true }];
  const game = new Game(load(specText({ state: { n: "int" }, verbs, goals })));
  expect([game.choose("search:10"), game.fault]).toEqual([["stand"], null]);
});

test("it refuses secrets without a redeal, a bad count, and a redeal of open state", () => {
  const game = new Game(load(guessing({})));
  expect(thrownBy(() => game.choose("search:5")).message).toContain("main.shuffle(sorted(deck))");
  expect(thrownBy(() => game.choose("search:0")).message).toContain("from 1");
  expect(problemOf(guessing({ redeal: "right = true" })).at).toBe("/search/redeal");
});

test.each([
  [honest.redeal, []],
  ["deck = main.shuffle(deck)", ["leak"]],
  ["deck = deck", ["leak"]],
  ["deck = [1, 1]", ["observed", "legal", "invariant"]],
  ["deck[2] = 0", ["fault"]],
])("the trial of the redeal %s finds %j", (redeal, kinds) => {
  const spec = JSON.parse(
    guessing(
      { redeal },
      {
        derived: { total: { value: "sum(deck)", public: true } },
        invariants: { whole: { always: "0 in deck" } },
      },
    ),
  );
  spec.verbs.guess.when = "card in deck";
  const ask = createKernel({ library: "" });
  ask({ cmd: "load", spec });
  const { tried, problems } = ask({ cmd: "redeal", seeds: SEEDS });
  expect([tried, problems.map(({ kind }) => kind)]).toEqual([SEEDS.length, kinds]);
});
