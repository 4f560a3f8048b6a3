/** Splits a template into its plain text and its `{holes}`. */

import type { Entry } from "../read/entry.ts";
import { parserOf } from "./parser.ts";
import type { Syntax } from "./tree.ts";

const OUTSIDE = 1;
const INSIDE = 2;

/**
 * The first `}` from `start` that is outside a text literal, or -1. `visited` marks where earlier
 * searches went, so that many a `{` which is never closed costs one pass in all.
 */
function holeEnd(source: string, start: number, visited: Uint8Array): number {
  let state = OUTSIDE;
  for (let i = start; i < source.length; i++) {
    const marks = visited[i] as number;
    if (marks & state) break;
    visited[i] = marks | state;
    const char = source[i];
    if (char === "'") state = state === OUTSIDE ? INSIDE : OUTSIDE;
    else if (char === "\\" && state === INSIDE) i++;
    else if (char === "}" && state === OUTSIDE) return i;
  }
  return -1;
}

export function parseTemplate(entry: Entry): (string | Syntax)[] {
  const source = entry.text();
  const visited = new Uint8Array(source.length);
  const parts: (string | Syntax)[] = [];
  let plain = "";
  for (let i = 0; i < source.length; i++) {
    const char = source[i];
    const doubled = (char === "{" || char === "}") && source[i + 1] === char;
    const end = char === "{" && !doubled ? holeEnd(source, i + 1, visited) : -1;
    if (end < 0 || end === i + 1) {
      plain += end < 0 ? char : "{}";
      if (doubled || end >= 0) i++;
      continue;
    }
    const parser = parserOf(source.slice(i + 1, end), entry.at, "hole");
    parts.push(plain, parser.finish(parser.expression()));
    plain = "";
    i = end;
  }
  return [...parts, plain].filter((part) => part !== "");
}
