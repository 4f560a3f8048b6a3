import { expect, test } from "vitest";
import {
  actionText,
  Fault,
  Game,
  IllegalAction,
  load,
  parseAction,
  runScenarios,
  SaveError,
  SpecError,
} from "../src/index.ts";
import { ashdeckText, specText, textDoing, thrownBy } from "./specs.ts";

const ashdeck = load(ashdeckText);
const shop = load(
  specText({
    params: { markup: 2 },
    tables: {
      Ware: {
        columns: { price: "int" },
        rows: [
          { id: "egg", price: "markup" },
          { id: "hen", price: 9 },
        ],
      },
    },
    state: { secret: { type: "int = 4", hidden: true } },
    resources: { coins: { start: 5, min: 0, max: "markup * 10" } },
    derived: { twice: "coins * 2", leak: "secret", broken: "1 // (coins - coins)" },
    verbs: {
      buy: {
        args: ["ware in Ware", "wrap in [false, true]"],
        requires: [{ that: "ware.price <= coins", else: "A {ware} costs {ware.price}." }],
        do: ["coins -= ware.price", "emit sold(ware)"],
      },
    },
    feedback: { sold: { args: ["ware: Ware"], text: "{coins} left.", size: "ware.price" } },
    rules: [
      { id: "hens", on: "sold", when: "ware == Ware.hen", do: [] },
      { id: "always", do: [] },
    ],
  }),
);

test("Ashdeck passes its scenarios", () => {
  const results = runScenarios(ashdeck);
  expect(results.map(({ id }) => id)).toContain("reference_run");
  expect(results.flatMap(({ problems }) => problems)).toEqual([]);
});

test.each([[["buy", "egg", true]], [[["buy", "egg", true]]], [["buy( Ware.egg, true )"]]])(
  "act(%j) gives its events",
  (args) => {
    expect(new Game(shop).act(...args)).toEqual([
      { name: "sold", args: { ware: "egg" }, text: "3 left.", tone: "neutral", size: 2 },
    ]);
  },
);

test("an action goes to text and back", () => {
  expect(actionText(shop, ["buy", "hen", false])).toBe("buy(Ware.hen, false)");
  expect(parseAction(shop, "buy(Ware.hen, false)")).toEqual(["buy", "hen", false]);
  expect(() => parseAction(shop, "buy(1 + 1)")).toThrow(IllegalAction);
});

test("an illegal action says why, and changes nothing", () => {
  const game = new Game(shop);
  const before = game.save();
  expect(thrownBy(() => game.act("buy", "hen", true)).reason).toBe("A hen costs 9.");
  for (const action of ["toString()", "buy", ["buy", 0, true], ["buy", "egg", 1], null]) {
    expect(() => game.act(action)).toThrow(IllegalAction);
  }
  expect(game.save()).toBe(before);
});

test("a game shows its tables, bounds, public values and rules", () => {
  const game = new Game(shop, { params: { markup: 3 } });
  game.act("buy", "egg", false);
  expect(game._tables()).toEqual({
    Ware: [
      { id: "egg", price: 3 },
      { id: "hen", price: 9 },
    ],
  });
  expect(game._bounds()).toEqual({ coins: { min: 0, max: 30 } });
  expect(game._derived()).toEqual({ twice: 4, broken: null });
  expect(game._rules).toEqual([
    { id: "hens", on: "sold", args: { ware: "egg" }, fired: false },
    { id: "always", on: null, args: {}, fired: true },
  ]);
});

test("choosing and acting is the same as playing", () => {
  const game = new Game(ashdeck, { seed: 3 });
  while (!game.over) game.act(game.choose("random"));
  const played = new Game(ashdeck, { seed: 3 });
  played.play("random");
  expect(game.replay()).toBe(played.replay());
  expect(game.save()).toBe(played.save());
});

test("games share nothing with each other or with their callers", () => {
  const [first, second] = [new Game(ashdeck), new Game(ashdeck)];
  const before = second.save();
  first.play();
  second.state.hand.pop();
  second.params.handSize = 1;
  expect(second.save()).toBe(before);
});

test.each([
  { seed: -1 },
  { seed: 2 ** 53 },
  { seed: 1.5 },
  { preset: "constructor" },
  { params: { handSize: 11 } },
  { params: { handSize: true } },
  { params: { toString: 1 } },
])("the options %j are refused", (options) => {
  expect(() => new Game(ashdeck, options)).toThrow(SpecError);
});

test("a fault ends the run", () => {
  const game = new Game(load(textDoing(["n = 1", "n = n // 0"])));
  expect(thrownBy(() => game.act("go"))).toBeInstanceOf(Fault);
  expect(game.fault).toMatchObject({ code: "division_by_zero", at: "/verbs/go/do/1", step: 1 });
  expect(game.digest()).toBe('{"at":"/verbs/go/do/1","fault":"division_by_zero","step":1}');
  expect(game.legal()).toEqual([]);
  expect(() => game.save()).toThrow(SaveError);
});

test("a fault in a guard ends the run only when it is acted on, and then it replays", () => {
  const game = new Game(load(specText({ verbs: { go: { when: "first([]) > 0" } } })));
  expect(() => game.legal()).toThrow(Fault);
  expect(game.fault).toBeNull();
  expect(() => game.act("go")).toThrow(Fault);
  expect(game.fault).toMatchObject({ at: "/verbs/go/when", step: 0 });
  expect(JSON.parse(game.replay()).actions).toEqual([["go"]]);
});

test("a restored game goes on the same, but has no replay", () => {
  const game = new Game(ashdeck, { seed: 9, preset: "hard" });
  game.play("random", 4);
  const twin = Game.restore(ashdeck, JSON.parse(game.save()));
  expect(twin.play("random")).toBe(game.play("random"));
  expect(() => twin.replay()).toThrow(SaveError);
  expect(() => Game.restore(shop, game.save())).toThrow(SaveError);
  expect(() => Game.restore(ashdeck, "{")).toThrow(SaveError);
});

test.each([{ extra: 1 }, { noted: null }, { streams: {} }, { streams: { main: 1, gone: 0 } }])(
  "a save with %j is refused",
  (change) => {
    const save = JSON.parse(new Game(ashdeck).save());
    expect(() => Game.restore(ashdeck, { ...save, ...change })).toThrow(SaveError);
  },
);

test("a save's text is read strictly, but the texts in it are left alone", () => {
  const spec = load(specText({ state: { n: "int", words: String.raw`text = '\\"1.5": \\'` } }));
  const save = new Game(spec).save();
  expect(Game.restore(spec, `\ufeff${save}\r\n`).save()).toBe(save);
  for (const damaged of ['"n":0.5', '"n":1,"n":0']) {
    expect(() => Game.restore(spec, save.replace('"n":0', damaged))).toThrow(SaveError);
  }
});

test("play takes its settings by name too", () => {
  const [named, positional] = [new Game(ashdeck), new Game(ashdeck)];
  expect(named.play({ policy: "first", maxSteps: 3 })).toBe(positional.play("first", 3));
  expect(named.steps).toBe(3);
});
