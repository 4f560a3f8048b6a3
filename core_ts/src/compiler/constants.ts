/** Decides which constants are written in place, and where the others are kept. */

import type { Column, Constant, Expr, FieldDef } from "../front/model.ts";
import { MAX_LENGTH } from "../runtime/lists.ts";
import { isTooLong } from "../runtime/texts.ts";

/** Whether it is a scalar literal or an empty list, which are written wherever they are needed. */
export function isInline({ value: { expr } }: Constant): boolean {
  if (expr.kind === "blank") return expr.type.kind !== "record" && expr.type.kind !== "map";
  return expr.kind === "list" ? expr.items.length === 0 : expr.kind === "literal" && isStatic(expr);
}

export function omittedFields(expr: Expr & { kind: "record" }): FieldDef[] {
  const given = new Set(expr.fields.map(({ field }) => field));
  return [...expr.record.fields.values()].filter((field) => !given.has(field));
}

/** Whether it is plain data: the same under any params, and unable to fault. */
export function isStatic(expr: Expr): boolean {
  switch (expr.kind) {
    case "literal":
      return typeof expr.value !== "string" || !isTooLong(expr.value);
    case "list":
      return expr.items.length <= MAX_LENGTH && expr.items.every(isStatic);
    case "record":
      return (
        expr.fields.every(({ value }) => isStatic(value)) &&
        omittedFields(expr).every(({ start }) => isInline(start))
      );
    case "blank":
      return expr.type.kind !== "record" && expr.type.kind !== "map";
    default:
      return false;
  }
}

/** Whether a cell can be written into its column. A long default is computed once, not once a row. */
export function isStaticCell(column: Column, cell: Constant): boolean {
  return cell === column.fallback
    ? isInline(cell) && cell.value.text.length < 100
    : isStatic(cell.value.expr);
}

const staticColumns = new WeakMap<Column, boolean>();

export function isStaticColumn(column: Column): boolean {
  const known =
    staticColumns.get(column) ?? column.cells.every((cell) => isStaticCell(column, cell));
  staticColumns.set(column, known);
  return known;
}

export function columnSlot({ table, name }: Column): string {
  return `$${table.name}$${name}`;
}

/** The source text of the list of a column's cells. */
export function cellsOf(column: Column): string {
  return isStaticColumn(column) ? columnSlot(column) : `this.${columnSlot(column)}`;
}
