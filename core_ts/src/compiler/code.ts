/** A compiled expression, and how to quote and combine source text. */

import type { Local, Variable } from "../front/model.ts";

/** How tightly source text binds; an operand that binds less than its place needs brackets. */
export const LOOSE = 0;
export const OR = 1;
export const AND = 2;
export const COMPARED = 3;
export const SUMMED = 4;
export const PREFIXED = 5;
const TIGHT = 6;

/** What can change, and so spoil a value that was not copied from it. `any` may be anything. */
export type Root = Local | Variable | "any";

const MAX_ROOTS = 16;

export interface Code {
  text: string;
  binding: number;
  /** Whether it can neither fault, draw nor change anything, and so may run early, late or never. */
  quiet: boolean;
  /**
   * Null if its value belongs to nobody else. Otherwise it must be copied before it is stored,
   * and can be read without a copy for as long as none of these changes.
   */
  shares: Root[] | null;
}

/** Text that is as quiet as its parts. */
export function pure(text: string, parts: Code[] = [], binding = TIGHT): Code {
  return { text, binding, quiet: parts.every(({ quiet }) => quiet), shares: null };
}

/** Text that may fault, draw or change something. */
export function risky(text: string): Code {
  return { text, binding: TIGHT, quiet: false, shares: null };
}

export function operand(code: Code, binding = TIGHT): string {
  return code.binding >= binding ? code.text : `(${code.text})`;
}

export function listed(parts: (Code | string | number)[]): string {
  return parts.map((part) => (typeof part === "object" ? part.text : part)).join(", ");
}

export function call(name: string, ...args: (Code | string | number)[]): string {
  return `${name}(${listed(args)})`;
}

export function sharedBy(parts: Pick<Code, "shares">[]): Root[] | null {
  if (parts.every(({ shares }) => shares === null)) return null;
  const roots = new Set(parts.flatMap(({ shares }) => shares ?? []));
  return roots.size > MAX_ROOTS ? ["any"] : [...roots];
}

/** Whether it costs nothing to write this twice. */
export function isSimple({ text }: Code): boolean {
  return /^[\w$.-]+$/.test(text);
}

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

function escapeUnits(text: string): string {
  return text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** JSON as source text that is safe inside an HTML script and in any encoding. */
export function quote(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]|</g, escapeUnits);
}

/** A text as a literal for people to read: only what cannot be seen is escaped. */
export function quoteReadably(text: string): string {
  return JSON.stringify(text).replace(INVISIBLE, escapeUnits);
}

/** Text of the spec inside a `//` comment, which nothing in it can end or disguise. */
export function commented(text: string): string {
  return `// ${text.replace(/\s+/g, " ").replace(INVISIBLE, escapeUnits).trim()}`;
}
