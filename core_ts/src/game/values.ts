/** Values inside a machine (a row is its position, a map is a list) and their JSON forms. */

import type { Emitted } from "../runtime/machine.ts";
import type { EventMeta, Field, Json, JsonObject, Meta, Type } from "../runtime/meta.ts";

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const indexes = new WeakMap<object, Map<string, number>>();

/** The position of a name in one of the lists of a `Meta`, or -1. */
export function positionIn(list: (string | { name: string })[], name: unknown): number {
  let index = indexes.get(list);
  if (!index) {
    index = new Map(list.map((item, i) => [typeof item === "string" ? item : item.name, i]));
    indexes.set(list, index);
  }
  return index.get(name as string) ?? -1;
}

export function named<T extends { name: string }>(list: T[], name: unknown): T | undefined {
  return list[positionIn(list, name)];
}

export function rowsOf(meta: Meta, table: string): string[] {
  return named(meta.tables, table)?.rows ?? [];
}

export function fieldsOf(meta: Meta, record: string): Field[] {
  return named(meta.records, record)?.fields ?? [];
}

export function objectOf<T>(fields: Field[], value: (field: Field, i: number) => T) {
  const object: Record<string, T> = {};
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i] as Field;
    object[field.name] = value(field, i);
  }
  return object;
}

export function toJson(meta: Meta, type: Type, value: unknown): Json {
  switch (type.kind) {
    case "row":
      return rowsOf(meta, type.table)[value as number] as string;
    case "list":
      return (value as unknown[]).map((item) => toJson(meta, type.item, item));
    case "map":
      return Object.fromEntries(
        rowsOf(meta, type.table).map((id, i) => [
          id,
          toJson(meta, type.item, (value as unknown[])[i]),
        ]),
      );
    case "record":
      return objectOf(fieldsOf(meta, type.name), (field) =>
        toJson(meta, field.type, (value as Record<string, unknown>)[field.name]),
      );
    default:
      return value as Json;
  }
}

export function eventArgs(meta: Meta, { event, args }: Emitted): JsonObject {
  return objectOf((meta.events[event] as EventMeta).args, ({ type }, i) =>
    toJson(meta, type, args[i]),
  );
}
