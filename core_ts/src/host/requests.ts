/** What every kind of host does with a request: checks its fields, and answers it. */

import { isCount } from "../game/settings.ts";
import { isObject } from "../game/values.ts";

/** Answers requests whose counts and lists have been checked, and whose nulls are left out. */
export type Commands = Record<string, (request: never) => object>;

/** A command's reply, or else an `error`. */
export type Reply = { id?: unknown; error?: string };

const COUNT_FIELDS = ["start", "count", "from", "max_steps", "max_chars", "sample"];
const LIST_FIELDS = ["actions", "refusals", "seeds", "ids", "save_at"];

/** The value of a field that a request must have. */
export function needed<T>(value: T | undefined, key: string): T {
  if (value === undefined) throw new Error(`"${key}" is missing`);
  return value;
}

/** Seeds, params, policies, actions and saves are checked by what takes them. */
function checkFields(request: Record<string, unknown>): object {
  const given = Object.entries(request).filter(
    ([, value]) => value !== null && value !== undefined,
  );
  for (const [key, value] of given) {
    if (COUNT_FIELDS.includes(key) && !isCount(value))
      throw new Error(`"${key}" must be an int from 0 to 2^53 - 1`);
    if (LIST_FIELDS.includes(key) && !Array.isArray(value))
      throw new Error(`"${key}" must be an array`);
  }
  return Object.fromEntries(given);
}

/** Never throws: whatever goes wrong becomes an `error` reply. */
export function answer(commands: Commands, request: unknown): Reply {
  if (!isObject(request)) return { error: "a request is a JSON object" };
  const echo = request.id === undefined ? {} : { id: request.id };
  try {
    const command = Object.entries(commands).find(([name]) => name === request.cmd)?.[1];
    if (!command) throw new Error(`unknown command ${JSON.stringify(request.cmd)}`);
    return { ...echo, ...command(checkFields(request) as never) };
  } catch (error) {
    return { ...echo, error: error instanceof Error ? error.message : String(error) };
  }
}

/** Answers one line of JSON with one line of JSON. */
export function answerLine(handle: (request: unknown) => Reply, line: string): string {
  try {
    return JSON.stringify(handle(JSON.parse(line)));
  } catch (error) {
    return JSON.stringify({ error: String(error) });
  }
}
