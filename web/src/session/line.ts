/** Replays a designer's moves under edits and settings that they may no longer fit. */

import { type Action, actionText, NOT_POSSIBLE, type Params, type Spec } from "../kernel.ts";
import type { Source } from "../source.ts";
import { errorText, placed } from "./places.ts";
import { Run } from "./run.ts";
import type { Line, Settings } from "./slot.ts";

/** The spec's params under a preset. */
export function paramsBeneath({ meta }: Spec, preset?: string): Params {
  const usual = Object.fromEntries(meta.params.map(({ name, value }) => [name, value]));
  return { ...usual, ...meta.presets.find(({ name }) => name === preset)?.params };
}

/** Throws SpecError for a bad setting, and SaveError for an origin that does not fit. */
export function replayed(spec: Spec, { settings, origin, moves, aim }: Line): Run {
  return new Run(spec, settings, origin).follow(moves.slice(0, aim));
}

export function startsWith(moves: Action[], first: Action[]): boolean {
  return JSON.stringify(moves.slice(0, first.length)) === JSON.stringify(first);
}

/** The settings without those that an edit has outdated, and a sentence for each of these. */
export function withoutStale(
  spec: Spec,
  { preset, params: overrides = {}, ...rest }: Settings,
  before: Params = {},
): { settings: Settings; notes: string[] } {
  const notes: string[] = [];
  const settings: Settings = rest;
  if (spec.meta.presets.some(({ name }) => name === preset)) settings.preset = preset;
  else if (preset) notes.push(`The preset ${preset} was dropped: the spec no longer has it.`);
  const now = paramsBeneath(spec, settings.preset);
  for (const [name, value] of Object.entries(overrides)) {
    const params = { ...settings.params, [name]: value };
    try {
      if (!Object.hasOwn(now, name)) throw new Error("the spec no longer has that param");
      if (Object.hasOwn(before, name) && before[name] !== now[name] && preset === settings.preset)
        throw new Error(`the spec has changed it to ${now[name]}`);
      new Run(spec, { ...settings, params });
      settings.params = params;
    } catch (error) {
      notes.push(`The override ${name} = ${value} was dropped: ${(error as Error).message}.`);
    }
  }
  return { settings, notes };
}

function whyRefused({ spec, game }: Run, source: Source, action: Action): string {
  const [name, ...args] = action;
  if (game?.over) return "The game is over before it.";
  const verb = spec.meta.verbs.find((each) => each.name === name);
  if (!verb) return `The spec no longer has ${name}.`;
  for (const [index, { type }] of verb.args.entries()) {
    const table = spec.meta.tables.find((each) => "table" in type && each.name === type.table);
    if (table && index < args.length && !table.rows.includes(String(args[index])))
      return `${table.name} has no row ${args[index]}.`;
  }
  const question = game?.question;
  if (question && question.name !== name) return `The question ${question.name} comes first.`;
  const reason = game?.refusal(action);
  if (reason === null) return "Forward, in the drawer, takes it.";
  const text = reason && reason !== NOT_POSSIBLE ? reason : "It is not legal here.";
  return placed(source, `/${verb.with ? "questions" : "verbs"}/${name}`, text);
}

/** Why a run has stopped short of its line's aim, if it has. */
export function haltText(run: Run, source: Source, { moves, aim }: Line): string | null {
  const taken = run.actions.length;
  const next = moves[taken];
  if (taken >= aim || !next) return null;
  const stopped = `Replayed ${taken} of ${aim} moves; the rest are kept.`;
  if (run.breakage) return `${stopped} ${errorText(source, run.breakage)}`;
  const move = `Move ${taken + 1} is ${actionText(run.spec, next)}.`;
  try {
    return `${stopped} ${move} ${whyRefused(run, source, next)}`;
  } catch (error) {
    return `${stopped} ${move} ${errorText(source, error)}`;
  }
}
