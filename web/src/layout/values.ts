/** Turns a value of any type into a widget, for a spec with no `view`. */

import {
  actionText,
  type Field,
  type Json,
  type JsonObject,
  type Spec,
  type Type,
} from "../kernel.ts";
import { humanize } from "../words.ts";
import type { Binding, Picker, Place } from "./bindings.ts";
import { isScalar, type Looks, nameLook } from "./looks.ts";
import type { Item, Widget } from "./tree.ts";

/** Past these a page is no use to a player, and slow to draw. */
const ITEMS_IN_A_LIST = 400;
const VALUES_ON_A_PAGE = 3000;
/** A shorter flat list reads better as a row. */
const SMALLEST_FOLD = 9;
const WIDTH_PARAM = /^(board|grid|map)?_?(width|cols|columns|w|size|side)$/i;
const HEIGHT_PARAM = /^(board|grid|map)?_?(height|rows|h)$/i;
const HAND_NAME = /\bhands?\b/i;
const DICE_NAME = /\b(dice|die|rolls?|faces)\b/i;

/** What is known of a list at the top of the state. */
export interface ListHints {
  bindings: Binding[];
  pickers: Picker[];
  board: boolean;
  /** Numbers or names that may be its width. */
  widths: string[];
  /** A verb that may choose one of its columns. */
  columns?: { verb: string; count: string };
}

export const NO_HINTS: ListHints = { bindings: [], pickers: [], board: false, widths: [] };

interface Named {
  at: string;
  label: string;
  icon?: string;
}

export class ValueWidgets {
  private room = VALUES_ON_A_PAGE;

  constructor(
    private readonly spec: Spec,
    private readonly looks: Looks,
    /** Params, and derived values. */
    private readonly named: JsonObject,
  ) {}

  widget(name: Named, type: Type, value: Json, hints = NO_HINTS): Widget {
    this.room--;
    if (type.kind === "list") return this.list(name, type.item, value as Json[], hints);
    if (isScalar(type)) return { ...name, type: "stat", value: this.looks.text(type, value) };
    const widgets = this.within(this.parts(type)).map((part) =>
      this.widget(
        { at: `${name.at}/${part.name}`, label: part.label, icon: part.icon },
        part.type,
        (value as JsonObject)[part.name] ?? null,
      ),
    );
    return { ...name, type: "panel", widgets };
  }

  /** A record's fields, or a map's rows. */
  private parts(type: Type): (Field & { label: string; icon?: string })[] {
    const { records, tables } = this.spec.meta;
    if (type.kind === "map") {
      const rows = tables.find((table) => table.name === type.table)?.rows ?? [];
      return rows.map((name) => {
        const { label = name, icon } = this.looks.card({ kind: "row", table: type.table }, name);
        return { name, type: type.item, label, icon };
      });
    }
    const record = records.find(({ name }) => type.kind === "record" && name === type.name);
    return (record?.fields ?? []).map((field) => ({ ...field, ...nameLook(field.name) }));
  }

  private within<T>(all: T[]): T[] {
    return all.slice(0, Math.max(0, Math.min(ITEMS_IN_A_LIST, this.room)));
  }

  private isFlat(type: Type): boolean {
    return isScalar(type) || (type.kind === "record" && this.parts(type).every(isScalarField));
  }

  private list(name: Named, item: Type, all: Json[], hints: ListHints): Widget {
    const isDice = item.kind === "int" && DICE_NAME.test(name.label) && all.length <= 12;
    const board = hints.board && !isDice ? this.board(name, item, all, hints) : null;
    if (board) return board;
    const values = this.within(all);
    const label = values.length < all.length ? ` (${values.length} / ${all.length})` : "";
    const head = { at: name.at, label: name.label + label };
    if (!this.isFlat(item)) {
      const widgets = values.map((value, index) =>
        this.widget({ at: `${name.at}/${index}`, label: `#${index}` }, item, value),
      );
      return { ...head, type: "panel", widgets };
    }
    this.room -= values.length;
    const binding = hints.bindings.find(({ planar }) => !planar);
    const items = values.map((value, index): Item => {
      const at = `${name.at}/${index}`;
      const card = { ...this.card(at, item, value), at };
      const place = { index, row: 0, column: index, value };
      if (hints.bindings.length > 1) card.label = `#${index} ${card.label ?? ""}`.trim();
      return { ...card, action: this.action(binding, place), pick: picksAt(hints, place) };
    });
    const large =
      Boolean(binding) ||
      hints.pickers.length > 0 ||
      item.kind === "record" ||
      HAND_NAME.test(name.label);
    return { ...head, type: isDice ? "dice" : "cards", items, large };
  }

  private card(at: string, type: Type, value: Json): Omit<Item, "at"> {
    if (isScalar(type)) return this.looks.card(type, value);
    const fields = this.parts(type);
    const record = value as JsonObject;
    const title = fields.find((field) => field.type.kind === "text" || field.type.kind === "row");
    const { label, icon, tone } = title
      ? this.looks.card(title.type, record[title.name] ?? "")
      : {};
    const facts = fields
      .filter((field) => field !== title)
      .map((field) => ({
        at: `${at}/${field.name}`,
        label: field.label,
        value: this.looks.text(field.type, record[field.name] ?? null),
      }));
    return { label, icon, tone, facts };
  }

  /** A list of equal rows, or a flat list that folds into some; null if it is neither. */
  private board(name: Named, item: Type, all: Json[], hints: ListHints): Widget | null {
    const { verb = "", count = "" } = hints.columns ?? {};
    const nested = item.kind === "list";
    const type = nested ? item.item : item;
    const columns = nested ? rowLength(all as Json[][]) : this.fold(all.length, hints);
    const values = nested ? (all as Json[][]).flat() : all;
    if (!columns || values.length > this.room || !this.isFlat(type)) return null;
    this.room -= values.length;
    const [first, second] = hints.bindings.filter(({ planar }) => planar || !nested);
    const items = values.map((value, index): Item => {
      const place = { index, row: Math.floor(index / columns), column: index % columns, value };
      const at = nested ? `${name.at}/${place.row}/${place.column}` : `${name.at}/${index}`;
      const look = isScalar(type) ? this.looks.cell(type, value) : this.recordCell(type, value);
      const [action, alt] = [this.action(first, place), this.action(second, place)];
      return { ...look, at, action, alt, pick: nested ? undefined : picksAt(hints, place) };
    });
    const modes = first &&
      second && { action_label: humanize(first.verb), alt_label: humanize(second.verb) };
    const head = (_: unknown, column: number): Item => ({
      at: `/verbs/${verb}`,
      icon: "▼",
      text: `${humanize(verb)} ${column + 1}`,
      action: actionText(this.spec, [verb, column]),
    });
    const grid: Widget = { at: name.at, label: name.label, type: "grid", columns, items, ...modes };
    const width = this.number(count);
    let rows = chunks(items, columns);
    // A list of lists that has one for each of the verb's columns holds columns, not rows.
    if (nested && width === all.length && width !== columns) {
      rows = (rows[0] ?? []).map((_, y) => rows.map((column) => column[y] as Item));
    }
    if (rows[0]?.length !== width) return grid;
    const heads = Array.from({ length: width }, head);
    return {
      ...grid,
      columns: width,
      heads,
      items: (/drop/i.test(verb) ? fallen(rows) : rows).flat(),
    };
  }

  /** A cell has room only for the fields that say something. */
  private recordCell(type: Type, value: Json): Omit<Item, "at"> {
    const said = this.parts(type).flatMap((field) => {
      const part = (value as JsonObject)[field.name];
      if (!part) return [];
      return part === true ? field.label : this.looks.text(field.type, part);
    });
    return { label: said.join(" "), text: said.join(", ") };
  }

  private number(word: string): number {
    return Number(Object.hasOwn(this.named, word) ? this.named[word] : word);
  }

  private fold(length: number, { widths, columns }: ListHints): number | null {
    const names = (pattern: RegExp) => Object.keys(this.named).filter((it) => pattern.test(it));
    const words = [...widths, ...names(WIDTH_PARAM), columns?.count ?? ""];
    const candidates = [
      ...words.map((word) => this.number(word)),
      ...names(HEIGHT_PARAM).map((name) => length / this.number(name)),
      Math.sqrt(length),
    ];
    const fits = (width: number) =>
      Number.isInteger(width) && width > 1 && width < length && length % width === 0;
    return length >= SMALLEST_FOLD ? (candidates.find(fits) ?? null) : null;
  }

  private action(binding: Binding | undefined, place: Place): string | undefined {
    return binding && actionText(this.spec, binding.action(place));
  }
}

function picksAt({ pickers }: ListHints, place: Place): string | undefined {
  return pickers.map((picker) => picker(place)).join(" ") || undefined;
}

function isScalarField(field: Field): boolean {
  return isScalar(field.type);
}

function rowLength(rows: Json[][]): number | null {
  const length = rows[0]?.length ?? 0;
  return length > 1 && rows.every((row) => row.length === length) ? length : null;
}

function chunks<T>(all: T[], size: number): T[][] {
  return Array.from({ length: all.length / size }, (_, at) =>
    all.slice(at * size, (at + 1) * size),
  );
}

/** Specs count rows from either end. What is dropped lies at the bottom. */
function fallen(rows: Item[][]): Item[][] {
  const counts = rows.map((row) => row.filter((it) => it.icon || it.value || it.label).length);
  const weight = counts.reduce((sum, count, y) => sum + count * (2 * y + 1 - rows.length), 0);
  return weight < 0 ? [...rows].reverse() : rows;
}
