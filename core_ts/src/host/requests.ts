/** What every kind of host does with a request: reads its fields, and answers it. */

import { isCount } from "../game/settings.ts";
import { isObject } from "../game/values.ts";

export type Request = Record<string, unknown>;
export type Reply = Record<string, unknown>;
export type Commands = Record<string, (request: Request) => Reply>;

export function countField(request: Request, key: string, fallback?: number): number {
  const value = request[key] ?? fallback;
  if (!isCount(value)) throw new Error(`"${key}" must be an int from 0 to 2^53 - 1`);
  return value;
}

export function listField(request: Request, key: string, fallback?: unknown[]): unknown[] {
  const value = request[key] ?? fallback;
  if (!Array.isArray(value)) throw new Error(`"${key}" must be an array`);
  return value;
}

/** Never throws: whatever goes wrong becomes an `error` reply. */
export function answer(commands: Commands, request: unknown): Reply {
  if (!isObject(request)) return { error: "a request is a JSON object" };
  const echo = request.id === undefined ? {} : { id: request.id };
  try {
    const command = Object.entries(commands).find(([name]) => name === request.cmd)?.[1];
    if (!command) throw new Error(`unknown command ${JSON.stringify(request.cmd)}`);
    return { ...echo, ...command(request) };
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
