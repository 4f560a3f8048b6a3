/** An action in its three forms: JSON, text, and a machine's move. */

import { IllegalAction } from "../runtime/errors.ts";
import type { Machine, Move, Spec } from "../runtime/machine.ts";
import type { Action, Field, Meta, Type, VerbMeta } from "../runtime/meta.ts";
import { named, positionIn, rowsOf } from "./values.ts";

/** The reason given for an illegal action, unless a requirement of its verb has a better one. */
export const NOT_POSSIBLE = "That is not possible now.";

function argumentCode(meta: Meta, type: Type, value: unknown): number | null {
  if (type.kind === "bool") return typeof value === "boolean" ? Number(value) : null;
  if (type.kind !== "row") return Number.isSafeInteger(value) ? (value as number) + 0 : null;
  const row = positionIn(rowsOf(meta, type.table), value);
  return row < 0 ? null : row;
}

/** Writes an action into `move`. Says whether it names a verb, with arguments of the right types. */
export function writeMove(meta: Meta, action: unknown, move: Move): boolean {
  if (!Array.isArray(action)) return false;
  const position = positionIn(meta.verbs, action[0]);
  const args = position < 0 ? null : (meta.verbs[position] as VerbMeta).args;
  if (!args || action.length !== args.length + 1) return false;
  move[0] = position;
  for (let i = 0; i < args.length; i++) {
    const code = argumentCode(meta, (args[i] as Field).type, action[i + 1]);
    if (code === null) return false;
    move[i + 1] = code;
  }
  return true;
}

function argumentOf(meta: Meta, { type }: Field, code: number): Action[1] {
  if (type.kind === "int") return code;
  return type.kind === "row" ? (rowsOf(meta, type.table)[code] as string) : code === 1;
}

/** The action that stands at `offset` in a list of moves. */
export function toAction(meta: Meta, moves: number[], offset = 0): Action {
  const { name, args } = meta.verbs[moves[offset] as number] as VerbMeta;
  if (args.length === 0) return [name];
  // An array that is made at its full length is several times cheaper than one that grows.
  const action: Action = [name, argumentOf(meta, args[0] as Field, moves[offset + 1] as number)];
  for (let i = 1; i < args.length; i++)
    action.push(argumentOf(meta, args[i] as Field, moves[offset + i + 1] as number));
  return action;
}

/** The actions of a machine's moves that stand end to end, up to `end`. */
export function toActions({ spec, move }: Machine, moves: number[], end: number): Action[] {
  const actions = new Array<Action>(end / move.length);
  for (let i = 0; i < actions.length; i++) actions[i] = toAction(spec.meta, moves, i * move.length);
  return actions;
}

/** `play(0)`, `endTurn()`, `bet(Tier.small, true)`. */
export function actionText(spec: Spec, [verb, ...args]: Action): string {
  const declared = named(spec.meta.verbs, verb)?.args;
  const shown = args.map((value, i) => {
    const type = declared?.[i]?.type;
    return type?.kind === "row" ? `${type.table}.${value}` : String(value);
  });
  return `${verb}(${shown.join(", ")})`;
}

function literalArgument(text: string, type: Type | undefined): Action[1] | null {
  if (text === "true" || text === "false") return text === "true";
  if (/^-?\s*(0|[1-9](_?\d)*)$/.test(text)) return Number(text.replace(/[_\s]/g, ""));
  const [, table, row] = /^(\w+)\s*\.\s*(\w+)$/.exec(text) ?? [];
  return row && type?.kind === "row" && type.table === table ? row : null;
}

/** Null unless this is the text of an action whose arguments are literals. */
export function readAction(meta: Meta, text: string): Action | null {
  const [, verb, inside = ""] = /^(\w+)\s*(?:\(([^()]*)\))?$/.exec(text.trim()) ?? [];
  if (verb === undefined) return null;
  const parts = inside.split(",").map((part) => part.trim());
  if (parts[parts.length - 1] === "") parts.pop();
  const declared = named(meta.verbs, verb)?.args;
  const args = parts.map((part, i) => literalArgument(part, declared?.[i]?.type));
  return args.includes(null) ? null : [verb, ...(args as Action[1][])];
}

export function parseAction(spec: Spec, text: string): Action {
  const action = readAction(spec.meta, text);
  if (!action)
    throw new IllegalAction(`${JSON.stringify(text)} is not an action, such as play(0).`);
  return action;
}
