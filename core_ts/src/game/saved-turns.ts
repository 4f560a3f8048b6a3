/** Reads the winners and the waiting questions of a save. */

import type { Machine } from "../runtime/machine.ts";
import { type Asked, MAX_QUESTIONS } from "../runtime/turns.ts";
import { badSave, type SavedValues, savedEntries } from "./saved-values.ts";
import { isCount } from "./settings.ts";
import { positionIn } from "./values.ts";

export function savedWinners({ spec, seats, over, won }: Machine, saved: unknown): number[] {
  if (!spec.meta.hasPlayers) return [];
  if (saved === undefined) return won ? [0] : [];
  const isNext = (seat: unknown, i: number, all: number[]) =>
    isCount(seat) && seat < seats && seat > (all[i - 1] ?? -1);
  if (!Array.isArray(saved) || !Array.from(saved).every(isNext))
    badSave("/winners is not a list of seats in rising order");
  if (saved.length > 0 && !over) badSave("/winners names seats, but /over is not true");
  if (saved.includes(0) !== won) badSave("/winners disagrees with /won about seat 0");
  return saved.map((seat) => seat + 0);
}

function savedQuestion(machine: Machine, reader: SavedValues, saved: unknown, path: string): Asked {
  const { verbs } = machine.spec.meta;
  const entries = savedEntries(saved, path);
  if (entries.size > 3) badSave(`${path} has other keys than name, seat and with`);
  const verb = positionIn(verbs, entries.get("name"));
  const declared = verbs[verb]?.with ?? badSave(`${path}/name is not a question of the spec`);
  const seat = entries.get("seat");
  if (!isCount(seat) || seat >= machine.seats) badSave(`${path}/seat is not a seat`);
  const given = savedEntries(entries.get("with"), `${path}/with`);
  if (given.size > declared.length) badSave(`${path}/with has values that the question does not`);
  const values = declared.map(({ name, type }) =>
    reader.read(type, given.get(name), `${path}/with/${name}`),
  );
  return { verb, seat: seat + 0, values };
}

export function savedQuestions(
  machine: Machine,
  reader: SavedValues,
  saved: unknown = [],
): Asked[] {
  if (!Array.isArray(saved) || saved.length > MAX_QUESTIONS)
    badSave("/questions is not a list of at most 1,000 questions");
  if (saved.length > 0 && machine.over) badSave("/questions wait, but /over is true");
  return Array.from(saved, (one, i) => savedQuestion(machine, reader, one, `/questions/${i}`));
}
