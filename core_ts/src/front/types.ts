/** Makes and compares the types of values. */

import type { ListTy, Table, Ty } from "./model.ts";

function plain(kind: "int" | "bool" | "text" | "real" | "undecided" | "nothing"): Ty {
  return { kind, name: kind, depth: 0, undecided: kind === "undecided" };
}

export const INT = plain("int");
export const BOOL = plain("bool");
export const TEXT = plain("text");
/** Only in `perceived`. */
export const REAL = plain("real");
export const UNDECIDED = plain("undecided");
/** What a call gives when it returns no value. */
export const NOTHING = plain("nothing");

const lists = new WeakMap<Ty, ListTy>();

export function listOf(item: Ty): ListTy {
  const { name, depth, undecided } = item;
  const list = lists.get(item) ?? {
    kind: "list",
    item,
    name: `[${name}]`,
    depth: depth + 1,
    undecided,
  };
  lists.set(item, list);
  return list;
}

export function mapOf(table: Table, item: Ty): Ty {
  const name = `{${table.name}: ${item.name}}`;
  const map = table.maps.get(item) ?? {
    kind: "map",
    table,
    item,
    name,
    depth: item.depth + 1,
    undecided: false,
  };
  table.maps.set(item, map);
  return map;
}

/** The one type that fits both, or null. */
export function unify(a: Ty, b: Ty): Ty | null {
  if (a === b || b === UNDECIDED) return a;
  if (a === UNDECIDED) return b;
  if (a.kind !== "list" || b.kind !== "list") return null;
  const item = unify(a.item, b.item);
  return item && listOf(item);
}

/** Whether two names could share a value of this type, were it not copied. */
export function isCompound(type: Ty): boolean {
  return type.kind === "list" || type.kind === "map" || type.kind === "record";
}
