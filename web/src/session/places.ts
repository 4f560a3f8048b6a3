/** From a JSON pointer to the line of the file that the designer wrote. */

import { Fault, GaveUp, SpecError } from "../kernel.ts";
import type { Source } from "../source.ts";

/** `rules.play:12: ` before a text, if the pointer's place is known. */
export function placed({ places }: Source, at: string, text: string): string {
  const found = Object.entries(places).find(([, lines]) => at in lines);
  return found ? `${found[0]}:${found[1][at]}: ${text}` : text;
}

/** An error's message, after its file and line if it has them. */
export function errorText(source: Source, error: unknown): string {
  const { message } = error as Error;
  if (error instanceof Fault || error instanceof GaveUp) return placed(source, error.at, message);
  return error instanceof SpecError ? placed(source, error.errors[0]?.at ?? "", message) : message;
}
