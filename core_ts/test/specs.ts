import { readFileSync } from "node:fs";
import { Game, load, SpecError } from "../src/index.ts";

export const ashdeckText = readFileSync(
  new URL("../../examples/ashdeck/play_spec.json", import.meta.url),
  "utf8",
);

export function specText(sections = {}) {
  return JSON.stringify({ spec_version: 1, id: "test", verbs: {}, ...sections });
}

/** A spec with the int `n` and one verb, `go`, that runs these lines. */
export function textDoing(lines, { state = {}, ...sections } = {}) {
  return specText({ state: { n: "int", ...state }, verbs: { go: { do: lines } }, ...sections });
}

export function stateAfter(lines, sections = {}) {
  const game = new Game(load(textDoing(lines, sections)));
  game.act("go");
  return game.state;
}

export function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}

export function problemOf(text, options = {}) {
  const error = thrownBy(() => load(text, options));
  if (!(error instanceof SpecError)) throw error;
  return error.errors[0];
}
