import { expect, test } from "vitest";
import { Game, load } from "../src/index.ts";
import { ashdeckText, specText, textDoing, thrownBy } from "./specs.ts";

test("a clone goes on as its source would, and neither disturbs the other", () => {
  const spec = load(ashdeckText);
  const whole = new Game(spec, { seed: 7 });
  const digest = whole.play("random");
  const game = new Game(spec, { seed: 7 });
  while (!game.over) {
    const [save, replay] = [game.save(), game.replay()];
    const [twin, late] = [game.clone(), game.clone().clone()];
    expect(twin._events).toEqual(game._events);
    expect([twin.play("random"), twin.replay()]).toEqual([digest, whole.replay()]);
    expect(game.save()).toBe(save);
    game.act(game.choose("random"));
    expect([late.save(), late.replay()]).toEqual([save, replay]);
  }
});

test("a clone has its own nested lists, and keeps what invariants noted", () => {
  const state = { grid: "[[int]] = [[1], [2]]" };
  const invariants = { kept: { conserved: "grid[1]" } };
  const game = new Game(load(textDoing(["grid[n].push(0)", "n += 1"], { state, invariants })));
  const twin = game.clone();
  twin.act("go");
  expect([game.state.grid, twin.state.grid]).toEqual([
    [[1], [2]],
    [[1, 0], [2]],
  ]);
  expect(thrownBy(() => twin.act("go")).code).toBe("invariant");
  expect([twin.clone().fault.code, game.fault]).toEqual(["invariant", null]);
});

test("games of one spec share constants only while their params are the same", () => {
  const sections = { params: { size: 2 }, derived: { xs: "range(size)" }, digest: { xs: "xs" } };
  const spec = load(specText(sections));
  const games = [2, 3, 3, 2].map((size) => new Game(spec, { params: { size } }));
  const lengths = games.map((game) => JSON.parse(game.clone().digest()).xs.length);
  expect(lengths).toEqual([2, 3, 3, 2]);
});
