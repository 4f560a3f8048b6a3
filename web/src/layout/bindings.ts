/**
 * Which verbs act on the items of which list, read from the text of the spec. A wrong or missing
 * guess costs only looks: every legal action that no item offers gets a button of its own.
 */

import type { Action, Json, Meta, VerbMeta } from "../kernel.ts";
import { type SpecSource, type VerbSource, writtenAt } from "../source.ts";
import { pickText } from "./steps.ts";

/** Where an item stands: its position in the list, and its row and column on a board. */
export interface Place {
  index: number;
  row: number;
  column: number;
  value: Json;
}

export interface Binding {
  verb: string;
  /** Whether the verb names a row and a column, rather than one item. */
  planar: boolean;
  action(place: Place): Action;
}

/** A verb or a question as written, but with a seat's own `hands[me]` as plain `hands`. */
export function verbSource(spec: SpecSource, name: string): VerbSource {
  const text = JSON.stringify(writtenAt(spec, `/verbs/${name}`) ?? spec.questions?.[name] ?? {});
  const isOwn = (list: string) => writtenAt(spec, `/state/${list}/own`);
  // What is left of `hands[other]` must not read as a position in that list.
  const plain = (all: string, list: string, mine?: string) =>
    !isOwn(list) ? all : mine ? list : "others[";
  return JSON.parse(text.replace(/(\w+)\[(me\])?/g, plain));
}

function verbText({ when, requires, do: block }: VerbSource): string {
  return [when, ...(requires ?? []).map(({ that }) => that), block].flat().join("\n");
}

/** Whether an argument is one of the list's items, as in `card in unique(hand)`. */
function runsOver(list: string, arg: string): boolean {
  return new RegExp(`\\bin\\s+((unique|sorted)\\()*${list}\\)*\\s*$`).test(arg);
}

function bindOne(list: string, verb: VerbMeta, source: VerbSource): Binding | null {
  const [arg] = verb.args;
  const choices = (source.args?.[0] ?? "").replace(/^\s*\w+\s+in\b/, "").trim();
  const bind = (pick: (place: Place) => Json): Binding => ({
    verb: verb.name,
    planar: false,
    action: (place) => [verb.name, pick(place) as string | number],
  });
  if (runsOver(list, source.args?.[0] ?? "")) return bind((place) => place.value);
  if (arg?.type.kind !== "int") return null;
  const indexes = new RegExp(`\\b${list}(\\[${arg.name}\\]|\\.take\\(${arg.name}\\))`);
  const namesAnother = choices.includes("len(") && !choices.includes(`len(${list})`);
  const counts = listIndexedBy(source.args?.[0] ?? "") === list;
  const fits = counts || (!namesAnother && indexes.test(verbText(source)));
  return fits ? bind((place) => place.index) : null;
}

function bindTwo(list: string, verb: VerbMeta, source: VerbSource): Binding | null {
  if (verb.args.some((arg) => arg.type.kind !== "int")) return null;
  const names = verb.args.map((arg) => arg.name);
  const text = verbText(source).replace(/ /g, "");
  for (const [row, column] of [names, [...names].reverse()]) {
    const nested = `\\[${row}\\]\\[${column}\\]`;
    const flat = `\\[(${row}\\*\\w+\\+${column}|\\w+\\*${row}\\+${column}|${column}\\+${row}\\*\\w+)\\]`;
    if (!new RegExp(`${list}(${nested}|${flat})`).test(text)) continue;
    const action = (place: Place): Action =>
      row === names[0]
        ? [verb.name, place.row, place.column]
        : [verb.name, place.column, place.row];
    return { verb: verb.name, planar: true, action };
  }
  return null;
}

export function bindings(list: string, verbs: VerbMeta[], spec: SpecSource): Binding[] {
  return verbs.flatMap((verb) => {
    const bind = [null, bindOne, bindTwo][verb.args.length];
    return bind?.(list, verb, verbSource(spec, verb.name)) ?? [];
  });
}

/** Whether play adds to or takes from the list, as it does to a hand and never to a board. */
export function isResized(list: string, spec: SpecSource): boolean {
  const text = JSON.stringify({ ...spec, setup: null, scenarios: null });
  return new RegExp(`\\b${list}(\\[[^\\]]*\\])?\\.(take|pop|remove|insert|push|extend)\\(`).test(
    text,
  );
}

/** The list whose positions an argument such as `slot in range(len(hand))` runs over. */
export function listIndexedBy(arg: string): string | undefined {
  const found = /\bin\s+(?:range\(len\((\w+)\)\)|\[(\w+) for \2, ?\w+ in (\w+)\b.*)\s*$/.exec(arg);
  return found?.[1] ?? found?.[3];
}

/** The values of a verb's one argument, where they never change: a table's rows, or `range(7)`. */
export function fixedChoices(verb: VerbMeta, meta: Meta, spec: SpecSource): (string | number)[] {
  const [written = "", ...more] = verbSource(spec, verb.name).args ?? [];
  const [, table, count] = /\bin\s+(?:(\w+)|range\((\d\d?)\))\s*$/.exec(written) ?? [];
  if (more.length > 0 || written.includes("[")) return [];
  if (count) return Array.from({ length: Number(count) }, (_, value) => value);
  return meta.tables.find(({ name }) => name === table)?.rows ?? [];
}

/** What an item of a list picks, for an argument of a verb that is chosen in steps. */
export type Picker = (place: Place) => string;

export function pickers(list: string, verbs: VerbMeta[], spec: SpecSource): Picker[] {
  return verbs.flatMap((verb) => {
    const source = verbSource(spec, verb.name);
    return verb.args.flatMap((arg, at): Picker[] => {
      const alone = { ...source, args: source.args?.slice(at) };
      const binding = bindOne(list, { ...verb, args: [arg] }, alone);
      return binding ? [(place) => pickText(verb, at, binding.action(place)[1])] : [];
    });
  });
}

/** A verb such as `drop(column in range(7))`, and its count: a number or a name. */
export function columnVerb(verbs: VerbMeta[], spec: SpecSource) {
  const overColumns = /^\s*(?:c|col|column|x|file|lane)\s+in\b.*?\brange\((\w+)\)/i;
  const found = verbs.flatMap(({ name, args }) => {
    const count = overColumns.exec(verbSource(spec, name).args?.[0] ?? "")?.[1];
    return count && args.length === 1 ? { verb: name, count } : [];
  });
  return found[0];
}

/** The numbers or names that may be the list's width, from an index like `[row * 7 + column]`. */
export function strides(list: string, spec: SpecSource): string[] {
  const products = new RegExp(`\\b${list}\\[[^"]{0,40}?(\\w+)[\\])]* ?\\* ?(\\w+)`, "g");
  return [...JSON.stringify(spec).matchAll(products)].flatMap(([, a = "", b = ""]) => [b, a]);
}
