/** Texts, whose limit counts code points, and the JSON and shown forms of values. */

import { fault } from "./errors.ts";
import type { Json } from "./meta.ts";
import { reserve, spend } from "./meter.ts";

export const MAX_CODE_POINTS = 100_000;

function codePoints(text: string): number {
  let points = text.length;
  for (let i = 0; i < text.length; i++) if ((text.charCodeAt(i) & 0xfc00) === 0xdc00) points--;
  return points;
}

export function isTooLong(text: string): boolean {
  return text.length > MAX_CODE_POINTS && codePoints(text) > MAX_CODE_POINTS;
}

export function hasLoneSurrogate(text: string): boolean {
  return /[\ud800-\udbff](?![\udc00-\udfff])|(^|[^\ud800-\udbff])[\udc00-\udfff]/.test(text);
}

export function fitText(text: string, site: number): string {
  if (text.length <= MAX_CODE_POINTS) return text;
  spend(text.length, site);
  return isTooLong(text) ? fault("limit", site) : text;
}

/** The last long text that was joined, so that one which grows in a loop is not counted anew. */
const lastJoined = { text: "", points: 0 };

export function joinTwo(a: string, b: string, site: number): string {
  if (a.length + b.length <= MAX_CODE_POINTS) return a + b;
  const count = (text: string) => {
    if (text === lastJoined.text) return lastJoined.points;
    spend(text.length, site);
    return codePoints(text);
  };
  const points = count(a) + count(b);
  if (points > MAX_CODE_POINTS) fault("limit", site);
  lastJoined.points = points;
  lastJoined.text = a + b;
  return lastJoined.text;
}

export function join(texts: string[], separator: string, site: number): string {
  let units = separator.length * (texts.length - 1);
  for (const text of texts) units += text.length;
  if (units > 2 * MAX_CODE_POINTS) fault("limit", site);
  spend(texts.length + Math.max(units, 0), site);
  return fitText(texts.join(separator), site);
}

export function listJson<T>(
  list: T[],
  site: number,
  write: (item: T, site: number) => string,
): string {
  let text = "[";
  for (let i = 0; i < list.length; i++) {
    const item = write(list[i] as T, site);
    reserve(item.length >> 2, site);
    text += i === 0 ? item : `,${item}`;
  }
  return `${text}]`;
}

/** A list of rows; `ids` holds each row's id as JSON. */
export function rowsJson(rows: number[], ids: string[]): string {
  if (rows.length === 0) return "[]";
  let text = `[${ids[rows[0] as number]}`;
  for (let i = 1; i < rows.length; i++) text += `,${ids[rows[i] as number]}`;
  return `${text}]`;
}

/** One line of canonical JSON (RFC 8785). */
export function canonical(value: Json): string {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  const members = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key] as Json)}`);
  return `{${members.join(",")}}`;
}

/** A perceived value to two decimals, without trailing zeros or an exponent. */
export function showReal(value: number | null): string {
  if (value === null) return "?";
  const hundredths = Math.floor(value * 100 + 0.5);
  if (!Number.isFinite(hundredths)) return BigInt(value).toString();
  const digits = BigInt(Math.abs(hundredths)).toString().padStart(3, "0");
  const fraction = digits.slice(-2).replace(/0+$/, "");
  return `${hundredths < 0 ? "-" : ""}${digits.slice(0, -2)}${fraction && "."}${fraction}`;
}
