/** What `playspec build` puts in the page beside the compiled game. */

import type { JsonObject } from "./kernel.ts";

export type Expression = string | number | boolean;

export interface VerbSource {
  args?: string[];
  when?: Expression;
  requires?: { that: Expression }[];
  do?: string | string[];
}

/** A preset that players may choose. */
export interface Offer {
  preset?: string;
  label: string;
  text?: string;
}

/** The flattened spec, as far as the default layout and the drawer read it. */
export interface SpecSource {
  state?: JsonObject;
  resources?: JsonObject;
  derived?: JsonObject;
  setup?: string | string[];
  verbs: Record<string, VerbSource>;
  rules?: { id: string; when?: Expression; stop?: boolean }[];
  feedback?: Record<string, { text?: string }>;
  questions?: Record<string, VerbSource>;
  goals?: { id: string; doc?: string }[];
  players?: { count: Expression };
  view?: { icon?: string; accent?: string; preset?: string; presets?: Offer[]; seats?: string[] };
}

export interface Source {
  spec: SpecSource;
  /** Changes whenever the spec does. */
  build: string;
  /** Whether `playspec play` serves the page. */
  live: boolean;
  /** What `build --preset` and `--seats` chose; null is a person. */
  preset?: string;
  seats?: (string | null)[];
  /** For each file, the line of each pointer that can fault. */
  places: Record<string, Record<string, string>>;
}

export function readSource(): Source {
  return JSON.parse(document.getElementById("playspec-source")?.textContent ?? "");
}

/** What the spec has at a JSON pointer, if anything. */
export function writtenAt(spec: SpecSource, at: string): unknown {
  const keys = at.split("/").slice(1);
  return keys.reduce<unknown>((node, key) => Reflect.get(Object(node), key), spec);
}

/** Whether a view's `cards` are cards or chips. The items cannot say, since there may be none. */
export function hasLargeItems(spec: SpecSource, widgetAt: string): boolean {
  const item = writtenAt(spec, `${widgetAt}/item`) as object;
  return ["action", "alt", "pick", "text", "covered"].some((key) => key in item);
}
