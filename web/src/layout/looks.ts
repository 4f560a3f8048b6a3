/** How a single value looks when the spec has no `view`, guessed from names and columns. */

import type { Game, Json, JsonObject, Type } from "../kernel.ts";
import { humanize, words } from "../words.ts";
import type { Item } from "./tree.ts";

const ROW_TONES = ["red", "blue", "green", "orange", "purple", "yellow"];
/** A row named for a colour: its tone, and its piece on a board. */
const COLOURS = new Map<string, [tone: string, piece: string]>([
  ["red", ["red", "🔴"]],
  ["orange", ["orange", "🟠"]],
  ["yellow", ["yellow", "🟡"]],
  ["green", ["green", "🟢"]],
  ["blue", ["blue", "🔵"]],
  ["purple", ["purple", "🟣"]],
  ["violet", ["purple", "🟣"]],
  ["brown", ["orange", "🟤"]],
  ["black", ["plain", "⚫"]],
  ["white", ["plain", "⚪"]],
]);
const BLANK_ROW = /^(empty|none|blank|nobody|nothing|free|vacant)$/i;
const COVERED_ROW = /^(covered|hidden|closed|unknown|unrevealed|face_?down)$/i;
const NAME_COLUMN = /^(name|label|title)$/;
const ICON_COLUMN = /^(icon|emoji|symbol|glyph)$/;
const TEXT_COLUMN = /^(text|description|desc|blurb)$/;
const COST_COLUMN = /^(cost|price)$/;
/** Columns that say how often a row turns up, which is no part of its face. */
const SUPPLY_COLUMN = /^(copies|weight|count|odds|chance)$/;
const FACTS_ON_A_CARD = 3;

const NAME_LOOKS: [pattern: RegExp, icon: string, tone: string][] = [
  [/\b(hp|health|life|lives|hearts?)\b/, "❤️", "red"],
  [/\b(gold|coins?|money|cash|chips|bank|bankroll|purse|pot)\b/, "💰", "yellow"],
  [/\b(energy|mana|stamina|ap|mp|power|fuel)\b/, "⚡", "yellow"],
  [/\b(block|armou?r|shield|defen[cs]e)\b/, "🛡️", "blue"],
  [/\b(attack|damage|strength)\b/, "⚔️", "orange"],
  [/\b(score|points?|xp|stars?)\b/, "⭐", "purple"],
  [/\b(turns?|rounds?|days?|time|years?)\b/, "⏳", "blue"],
  [/\b(gems?|treasure|loot)\b/, "💎", "blue"],
  [/\b(food|bread|meals?)\b/, "🍞", "orange"],
  [/\b(water|oxygen|air)\b/, "💧", "blue"],
  [/\b(wood|trees?)\b/, "🌲", "green"],
  [/\b(die|dice|roll)\b/, "🎲", "purple"],
];

export function nameLook(name: string): { label: string; icon?: string; tone?: string } {
  const label = humanize(name);
  const [, icon, tone] = NAME_LOOKS.find(([pattern]) => pattern.test(label.toLowerCase())) ?? [];
  return { label, icon, tone };
}

export function isScalar(type: Type): boolean {
  return type.kind !== "list" && type.kind !== "map" && type.kind !== "record";
}

type Look = Omit<Item, "at">;

export class Looks {
  private readonly rows = new Map<string, Look>();

  constructor(game: Game) {
    for (const [table, rows] of Object.entries(game._tables())) {
      const named = rows.map((row) => colourOf(row)?.[0]);
      const spare = ROW_TONES.filter((tone) => !named.includes(tone));
      let colour = 0;
      for (const row of rows) {
        const blank = BLANK_ROW.test(String(row.id));
        const tone = blank
          ? undefined
          : (colourOf(row)?.[0] ?? spare[colour++ % spare.length] ?? "plain");
        this.rows.set(`${table}.${row.id}`, { ...rowLook(row), tone });
      }
    }
  }

  /** A value in a few words. */
  text(type: Type, value: Json): string {
    if (type.kind === "bool") return value ? words.yes : words.no;
    if (type.kind !== "row") return String(value);
    const { icon, label } = this.card(type, value);
    return icon ? `${icon} ${label}` : String(label);
  }

  card(type: Type, value: Json): Look {
    if (type.kind === "row") return this.rows.get(`${type.table}.${value}`) ?? {};
    if (type.kind === "int") return { value: String(value) };
    return { label: this.text(type, value), selected: value === true || undefined };
  }

  /** As a cell of a board, where there is room for one mark. */
  cell(type: Type, value: Json): Look {
    if (type.kind === "bool") return value ? { icon: "●", tone: "yellow" } : {};
    if (type.kind === "int") {
      // On a board, 0 is nearly always an empty square.
      if (value === 0) return { text: "0" };
      const tone = ROW_TONES[(Math.abs(Number(value)) - 1) % ROW_TONES.length];
      return { value: String(value), tone };
    }
    if (type.kind !== "row") return { value: String(value) };
    const { icon, label = "", tone } = this.card(type, value);
    const piece = icon ?? COLOURS.get(String(value).toLowerCase())?.[1];
    if (piece) return { icon: piece, tone, text: label };
    if (COVERED_ROW.test(String(value))) return { covered: true, text: label };
    if (!tone) return { text: label };
    return label.length <= 2 ? { value: label, tone } : { label, tone };
  }
}

function colourOf(row: JsonObject) {
  const said = `${humanize(String(row.id))} ${rowLook(row).label}`.toLowerCase().split(" ");
  return said.map((word) => COLOURS.get(word)).find(Boolean);
}

function rowLook(row: JsonObject): Look {
  const cells = Object.entries(row);
  const cell = (pattern: RegExp): string | undefined => {
    const value = cells.find(([column]) => pattern.test(column))?.[1];
    return (typeof value === "string" && value) || typeof value === "number"
      ? String(value)
      : undefined;
  };
  const text = cell(TEXT_COLUMN);
  const facts = cells
    .filter(([, value]) => typeof value === "number" && value !== 0 && !text)
    .filter(([column]) => !COST_COLUMN.test(column) && !SUPPLY_COLUMN.test(column))
    .slice(0, FACTS_ON_A_CARD)
    .map(([column, value]) => ({ at: "", label: humanize(column), value: String(value) }));
  const label = cell(NAME_COLUMN) ?? humanize(String(row.id));
  return { label, icon: cell(ICON_COLUMN), badge: cell(COST_COLUMN), text, facts };
}
