/**
 * Choosing an action one argument at a time. An item offers a value by its `pick`; the values that
 * no item offers get buttons. An argument with one possible value is passed over.
 */

import type { Action, Spec, VerbMeta } from "../kernel.ts";
import type { Item } from "./tree.ts";

/** The actions that are still possible, and the picks that led to them. */
export interface Choice {
  actions: Action[];
  picks: string[];
  /** The label of the button that takes the action, if it waits for one. */
  confirm?: string;
}

/** One value for the argument at `place`, and the actions that have it. */
export interface Option extends Choice {
  place: number;
}

export interface Step {
  verb: VerbMeta;
  place: number;
  /** By pick: `play.slot=0`. */
  options: Map<string, Option>;
}

export function groupBy<T>(things: T[], keyOf: (thing: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!groups.get(key)?.push(thing)) groups.set(key, [thing]);
  }
  return groups;
}

export function picksOf({ pick }: Item): string[] {
  return pick ? pick.split(" ") : [];
}

export function pickText(verb: VerbMeta, place: number, value: unknown): string {
  return `${verb.name}.${verb.args[place]?.name}=${value}`;
}

/**
 * The next step of each verb. The first tap is never passed over where an item offers it, since
 * that tap is how a player asks for the verb at all.
 */
export function stepsOf(spec: Spec, { actions, picks }: Choice, offered: Set<string>): Step[] {
  return [...groupBy(actions, ([name]) => name)].flatMap(([name, all]) => {
    const verb = spec.meta.verbs.find((it) => it.name === name) as VerbMeta;
    for (let place = 0; place < verb.args.length; place++) {
      const groups = [...groupBy(all, (action) => pickText(verb, place, action[place + 1]))];
      const begins = picks.length === 0 && groups.some(([pick]) => offered.has(pick));
      if (groups.length === 1 && !begins && place < verb.args.length - 1) continue;
      const options = new Map(
        groups.map(([pick, actions]) => [pick, { actions, place, picks: [...picks, pick] }]),
      );
      return { verb, place, options };
    }
    return [];
  });
}

/** What a tap on an item would choose among these steps; it may fit several verbs. */
export function optionsFor(item: Item, steps: Step[]): Option[] {
  const picks = picksOf(item);
  return picks.length === 0
    ? []
    : steps.flatMap(({ options }) => picks.flatMap((pick) => options.get(pick) ?? []));
}

export function joined(options: Option[], confirm?: string): Choice {
  const actions = options.flatMap((option) => option.actions);
  return { actions, picks: [...new Set(options.flatMap(({ picks }) => picks))], confirm };
}
