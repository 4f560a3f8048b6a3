/** Reads the values of a save by their types, renaming rows and fields on the way. */

import { SaveError } from "../runtime/errors.ts";
import { MAX_LENGTH } from "../runtime/lists.ts";
import type { Machine } from "../runtime/machine.ts";
import type { Meta, MigrationMeta, Type } from "../runtime/meta.ts";
import { hasLoneSurrogate, isTooLong } from "../runtime/texts.ts";
import { fieldsOf, isObject, positionIn, rowsOf } from "./values.ts";

export function badSave(message: string): never {
  throw new SaveError(message);
}

export function savedEntries(value: unknown, path: string): Map<string, unknown> {
  return isObject(value) ? new Map(Object.entries(value)) : badSave(`${path} is not an object`);
}

/** Applies one migration's renames all at once, so that two names can trade places. */
export function moveEntries<T>(entries: Map<string, T>, renames: [string, string][]): void {
  const moved = renames.flatMap(([from, to]) =>
    entries.has(from) ? [{ from, to, value: entries.get(from) as T }] : [],
  );
  for (const { from } of moved) entries.delete(from);
  for (const { to, value } of moved) entries.set(to, value);
}

/** Of pairs such as `Card.bash` to `Card.heavy`, those within `owner`, without that prefix. */
function renamesWithin(owner: string, pairs: [string, string][]): [string, string][] {
  const bare = (name: string) => name.slice(name.indexOf(".") + 1);
  return pairs.flatMap(([from, to]) =>
    from.startsWith(`${owner}.`) ? [[bare(from), bare(to)]] : [],
  );
}

export class SavedValues {
  private readonly machine: Machine;
  private readonly meta: Meta;
  private readonly pending: MigrationMeta[];

  constructor(machine: Machine, pending: MigrationMeta[]) {
    this.machine = machine;
    this.meta = machine.spec.meta;
    this.pending = pending;
  }

  read(type: Type, value: unknown, path: string): unknown {
    switch (type.kind) {
      case "int":
        return Number.isSafeInteger(value)
          ? (value as number) + 0
          : badSave(`${path} is not an int`);
      case "bool":
        return typeof value === "boolean" ? value : badSave(`${path} is not true or false`);
      case "text":
        if (typeof value === "string" && !isTooLong(value) && !hasLoneSurrogate(value))
          return value;
        return badSave(`${path} is not a text of at most 100,000 code points`);
      case "row":
        return this.readRow(type.table, value, path);
      case "list":
        if (!Array.isArray(value) || value.length > MAX_LENGTH) {
          badSave(`${path} is not a list of at most 100,000 items`);
        }
        return Array.from(value, (item, i) => this.read(type.item, item, `${path}/${i}`));
      case "map":
        return this.readMap(type.table, type.item, value, path);
      case "record":
        return this.readRecord(type.name, value, path);
    }
  }

  blank(type: Type): unknown {
    if (type.kind === "record") return this.machine.blankRecord(type.name);
    if (type.kind === "map") return rowsOf(this.meta, type.table).map(() => this.blank(type.item));
    return { int: 0, row: 0, bool: false, text: "", list: [] }[type.kind];
  }

  private readRow(table: string, value: unknown, path: string): number {
    let id = value;
    for (const { rows } of this.pending) {
      id = renamesWithin(table, rows).find(([from]) => from === id)?.[1] ?? id;
    }
    const row = positionIn(rowsOf(this.meta, table), id);
    if (row >= 0) return row;
    return badSave(`${path}${typeof id === "string" ? `, "${id}",` : ""} is not a row of ${table}`);
  }

  private readMap(table: string, item: Type, value: unknown, path: string): unknown[] {
    const entries = savedEntries(value, path);
    for (const { rows } of this.pending) moveEntries(entries, renamesWithin(table, rows));
    const ids = rowsOf(this.meta, table);
    this.refuseStrays(entries, table, ids, path);
    return ids.map((id) =>
      entries.has(id) ? this.read(item, entries.get(id), `${path}/${id}`) : this.blank(item),
    );
  }

  private readRecord(record: string, value: unknown, path: string): unknown {
    const entries = savedEntries(value, path);
    for (const { rename } of this.pending) moveEntries(entries, renamesWithin(record, rename));
    const fields = fieldsOf(this.meta, record);
    this.refuseStrays(entries, record, fields, path);
    const result = this.machine.blankRecord(record) as Record<string, unknown>;
    for (const { name, type } of fields) {
      if (entries.has(name)) result[name] = this.read(type, entries.get(name), `${path}/${name}`);
    }
    return result;
  }

  private refuseStrays(
    entries: Map<string, unknown>,
    owner: string,
    known: (string | { name: string })[],
    path: string,
  ): void {
    for (const key of Array.from(entries.keys())) {
      if (positionIn(known, key) >= 0 || this.meta.retired.includes(`${owner}.${key}`)) continue;
      badSave(`${path} holds ${JSON.stringify(key)}, which ${owner} does not have`);
    }
  }
}
