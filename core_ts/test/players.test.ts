import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Game, load } from "../src/index.ts";
import { problemOf, specText, stateAfter, textDoing, thrownBy } from "./specs.ts";

const manual = readFileSync(new URL("../../docs/players.md", import.meta.url), "utf8");
const highCard = JSON.parse(/```json\r?\n([^`]*)```/.exec(manual)[1]);
const variant = (sections) => JSON.stringify({ ...highCard, ...sections });
const start = (sections = {}) => new Game(load(variant(sections)), { params: { seats: 3 } });

test("a seat observes its own items, and only it is shown its peek", () => {
  const game = start();
  const { cards } = game.state;
  expect(game.observe(1)).toEqual({ bids: 0, cards: cards[1], chips: [3, 3, 3], turn: 0 });
  const [event] = game.act("peek", 2);
  expect([event.seenBy, event.texts]).toEqual([[0], [`They hold ${cards[2]}.`, null, null]]);
  expect([game.mover, game.seats]).toEqual([1, 3]);
  expect(thrownBy(() => game.observe(3)).message).toBe("a seat is an int from 0 to 2");
});

test("a sealed bid asks each seat in turn, through saves and clones", () => {
  let game = start();
  game.act("call");
  for (const seat of [0, 1, 2]) {
    game = Game.restore(load(variant({})), game.clone().save());
    const text = `You hold ${game.state.cards[seat]}. Bid up to 3.`;
    expect(game.question).toEqual({ name: "bid", seat, args: { most: 3 }, text });
    expect([game.legal().length, game.refusal("call()")]).toEqual([4, "That is not possible now."]);
    game.act("bid", 1);
  }
  const best = game.state.cards.indexOf(Math.max(...game.state.cards));
  expect([game.winners, game.mover, game.question]).toEqual([[best], null, null]);
  expect(game.scores()).toEqual([0, 1, 2].map((seat) => (seat === best ? 5 : 2)));
  expect(game.metrics()).toMatchObject({ [`wins.${best}`]: true, [`score.${best}`]: 5 });
});

test("each seat can have its own policy", () => {
  const game = start();
  game.play({ seats: ["default", "first", "first"] });
  expect(game.state.bids).toEqual([game.state.cards[0] > 6 ? 3 : 0, 0, 0]);
  expect(thrownBy(() => start().play({ seats: ["first"] })).message).toContain("this game has 3");
});

test("a seat that only looks is offered nothing", () => {
  const buttons = [{ label: "Call", action: "call()" }];
  const widgets = [
    { type: "actions", buttons },
    { type: "stat", value: "legal(call())" },
  ];
  const game = start({ view: { widgets } });
  const shown = (seat) =>
    game._view(seat).widgets.map(({ items, value }) => items?.length ?? value);
  expect([shown(0), shown(1), shown()]).toEqual([
    [1, "true"],
    [0, "false"],
    [1, "true"],
  ]);
});

describe("a policy may not read", () => {
  const functions = { of: { args: ["seat: int"], returns: "int", do: "return cards[seat]" } };
  test.each(["cards[mover]", "cards[me + 0]", "len(cards)", "of(me)"])("%s", (secret) => {
    const policies = { default: [`if ${secret} > 0: choose call()`] };
    expect(problemOf(variant({ policies, functions })).message).toContain("hidden");
  });
});

test("a follow-up goes first, and a later rule's question goes behind this step's", () => {
  const noting = (n, ...more) => ({ args: ["x in [0]"], do: [`log.push(${n})`, ...more] });
  const questions = { a: { do: "ask c" }, b: noting(2), c: noting(1), d: noting(3) };
  const rules = [{ id: "late", when: "steps == 1", do: "ask d" }];
  const text = textDoing(["ask a", "ask b"], { state: { log: "[int]" }, questions, rules });
  const game = new Game(load(text));
  game.play("first", 4);
  expect(game.state.log).toEqual([1, 2, 3]);
});

test("a call that changes state may be a whole argument", () => {
  const state = { xs: "[int] = [1, 2, 3]", ys: "[int]" };
  const after = stateAfter(["ys.push(xs.pop())", "ys.insert(len(xs) - 1, xs.take(0))"], { state });
  expect([after.xs, after.ys]).toEqual([[2], [3, 1]]);
  expect(problemOf(textDoing("ys.push(1 + xs.pop())", { state })).message).toContain("alone");
});

test("only policies may call a function that draws from policy", () => {
  const functions = { coin: { returns: "int", do: "return policy.roll(0, 1)" } };
  const policies = { default: ["if coin() < 2: choose go()"] };
  expect(new Game(load(textDoing("n = 1", { functions, policies }))).choose()).toEqual(["go"]);
  expect(problemOf(textDoing("n = coin()", { functions })).at).toBe("/verbs/go/do");
});

test("a metric's range follows the params", () => {
  const metrics = { square: { for: "i in range(-1, top)", value: "i * i" } };
  const game = new Game(load(specText({ params: { top: 9 }, metrics })), { params: { top: 2 } });
  expect(game.metrics()).toEqual({ "square.-1": 1, "square.0": 0, "square.1": 1 });
});
