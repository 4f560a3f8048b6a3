/** Merges an overlay into its base: RFC 7396, with short forms expanded and arrays merged by id. */

import { reject } from "../../runtime/errors.ts";
import { SECTIONS } from "../sections.ts";
import { type Members, pointer, type Value } from "./json.ts";

type Path = (string | number)[];

/** How the items of an array are told apart, and how a short item is written in full. */
interface Keying {
  keyOf(item: Value): Value | undefined;
  expand?(item: Value): Value;
}

const BY_ID: Keying = { keyOf: (item) => (item instanceof Map ? item.get("id") : undefined) };
const BY_VERSION: Keying = { keyOf: (item) => (item instanceof Map ? item.get("to") : undefined) };
const ROWS: Keying = {
  keyOf: (item) => (typeof item === "string" ? item : BY_ID.keyOf(item)),
  expand: (item) => (typeof item === "string" ? new Map([["id", item]]) : item),
};
const FIELDS: Keying = {
  keyOf: (item) => (typeof item === "string" ? item.split(":")[0]?.trim() : BY_ID.keyOf(item)),
};

function keyingAt([section, name, key, ...deeper]: Path): Keying | null {
  if (name === undefined) {
    const keyedBy = SECTIONS.get(section)?.keyedBy;
    return keyedBy === "to" ? BY_VERSION : keyedBy === "id" ? BY_ID : null;
  }
  if (section === "records" && key === undefined) return FIELDS;
  if (section === "tables" && (key ?? "rows") === "rows" && deeper.length === 0) return ROWS;
  return null;
}

/** A list in which an item is found, moved or removed by its key, in constant time. */
class KeyedList {
  private readonly end: Link = link(null);
  private readonly links = new Map<Value | undefined, Link>();

  constructor(items: Value[], keying: Keying) {
    for (const item of items) {
      const key = keying.keyOf(item);
      this.place(this.links.has(key) ? undefined : key, link(item), this.end);
    }
  }

  find(key: Value | undefined): Link | undefined {
    return key === undefined ? undefined : this.links.get(key);
  }

  place(key: Value | undefined, item: Link, before: Link = this.end): void {
    this.unlink(item);
    this.links.set(key, item);
    item.previous = before.previous;
    item.next = before;
    before.previous.next = item;
    before.previous = item;
  }

  remove(key: Value | undefined, item: Link): void {
    this.unlink(item);
    this.links.delete(key);
  }

  items(): Value[] {
    const items: Value[] = [];
    for (let item = this.end.next; item !== this.end; item = item.next) items.push(item.value);
    return items;
  }

  private unlink(item: Link): void {
    item.previous.next = item.next;
    item.next.previous = item.previous;
  }
}

interface Link {
  value: Value;
  previous: Link;
  next: Link;
}

function link(value: Value): Link {
  const alone = { value } as Link;
  alone.previous = alone;
  alone.next = alone;
  return alone;
}

function mergeItem(list: KeyedList, item: Value, keying: Keying, path: Path): void {
  const at = path.slice(0, -1).reduce<string>(pointer, "");
  const key = keying.keyOf(item);
  const existing = list.find(key);
  const body = item instanceof Map ? new Map(item) : item;
  const before = body instanceof Map ? body.get("$before") : undefined;
  if (body instanceof Map && body.has("$remove")) {
    if (body.get("$remove") !== true) reject(at, "$remove is true or left out");
    list.remove(key, existing ?? reject(at, `the base has no ${String(key)} to remove`));
    return;
  }
  if (body instanceof Map) body.delete("$before");
  const merged = existing ?? link(null);
  const expand = (value: Value) => (existing && keying.expand ? keying.expand(value) : value);
  merged.value = mergePatch(expand(merged.value), expand(body), path);
  if (before === undefined) {
    if (!existing) list.place(key, merged);
    return;
  }
  const anchor = list.find(before);
  if (!anchor || anchor === merged) reject(at, `$before names no other item: ${String(before)}`);
  list.place(key, merged, anchor);
}

function mergeItems(base: Value[], patch: Value[], keying: Keying, path: Path): Value[] {
  const list = new KeyedList(base, keying);
  const seen = new Set<Value | undefined>();
  for (const [i, item] of patch.entries()) {
    const key = keying.keyOf(item);
    if (key !== undefined && seen.has(key)) {
      reject(path.reduce<string>(pointer, ""), `${String(key)} stands twice in the overlay`);
    }
    seen.add(key);
    mergeItem(list, item, keying, [...path, i]);
  }
  return list.items();
}

function mergeMembers(base: Members, patch: Members, path: Path): Members {
  const merged = new Map(base);
  for (const [key, value] of patch) {
    if (value === null) merged.delete(key);
    else merged.set(key, mergePatch(merged.get(key) ?? null, value, [...path, key]));
  }
  return merged;
}

/** `base` is null where it has nothing. Neither side is changed. */
export function mergePatch(base: Value, patch: Value, path: Path = []): Value {
  const short = path.length === 2 && base !== null && SECTIONS.get(path[0])?.short;
  if (short && base instanceof Map !== patch instanceof Map) {
    const expand = (value: Value) => (value instanceof Map ? value : new Map([[short, value]]));
    return mergeMembers(expand(base), expand(patch), path);
  }
  if (patch instanceof Map)
    return mergeMembers(base instanceof Map ? base : new Map(), patch, path);
  if (!Array.isArray(patch)) return patch;
  const items = Array.isArray(base) ? base : [];
  if (path.length === 1 && path[0] === "retired") return [...new Set([...items, ...patch])];
  const keying = keyingAt(path);
  return keying ? mergeItems(items, patch, keying, path) : patch;
}
