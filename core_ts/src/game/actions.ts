/** An action in its three forms: JSON, text, and a machine's move. */

import { IllegalAction } from "../runtime/errors.ts";
import type { Move, Spec } from "../runtime/machine.ts";
import type { Action, Meta, Type, VerbMeta } from "../runtime/meta.ts";
import { named, positionIn, rowsOf } from "./values.ts";

/** The reason given for an illegal action, unless a requirement of its verb has a better one. */
export const NOT_POSSIBLE = "That is not possible now.";

function argumentCode(meta: Meta, type: Type, value: unknown): number | null {
  if (type.kind === "bool") return typeof value === "boolean" ? Number(value) : null;
  if (type.kind !== "row") return Number.isSafeInteger(value) ? (value as number) + 0 : null;
  const row = positionIn(rowsOf(meta, type.table), value);
  return row < 0 ? null : row;
}

/** Null unless this names a verb and gives it arguments of the right types. */
export function toMove(meta: Meta, action: unknown): Move | null {
  if (!Array.isArray(action)) return null;
  const position = positionIn(meta.verbs, action[0]);
  const verb = meta.verbs[position];
  if (!verb || action.length !== verb.args.length + 1) return null;
  const codes = verb.args.map(({ type }, i) => argumentCode(meta, type, action[i + 1]));
  return codes.includes(null) ? null : [position, ...(codes as number[])];
}

/** The action that stands at `offset` in a list of moves. */
export function toAction(meta: Meta, moves: number[], offset = 0): Action {
  const verb = meta.verbs[moves[offset] as number] as VerbMeta;
  const action: Action = [verb.name];
  for (const { type } of verb.args) {
    const code = moves[offset + action.length] as number;
    if (type.kind === "row") action.push(rowsOf(meta, type.table)[code] as string);
    else action.push(type.kind === "bool" ? code === 1 : code);
  }
  return action;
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
