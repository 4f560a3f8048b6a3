/** Checks tables: their rows, columns and cells. */

import type { Column, Expr, Routine, Table, Ty } from "../model.ts";
import type { Entry } from "../read/entry.ts";
import { parseDeclaration } from "../syntax/parser.ts";
import { NOTHING } from "../types.ts";
import { LIST_METHODS, recordOf } from "./calls.ts";
import { checkTypeName, type Declarations } from "./declarations.ts";
import { literal, rowLiteral } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import { checkBlock, checkFormula } from "./statements.ts";

function partsOf(entry: Entry): { rows: Entry; columns?: Entry | undefined } {
  return entry.shortOr("rows", ["columns"]);
}

export function declareTable(names: Declarations, name: string, entry: Entry): Table {
  const table = { kind: "table", name: checkTypeName(name, entry), rows: [] as string[] } as Table;
  Object.assign(table, { positions: new Map(), columns: new Map(), maps: new Map() });
  table.type = { kind: "row", table, name, depth: 0, undecided: false };
  const { rows } = partsOf(entry);
  for (const row of rows.items()) {
    const idEntry = row.isObject ? (row.get("id") ?? row.fail("id is missing")) : row;
    const id = idEntry.text("name");
    if (table.positions.has(id)) idEntry.fail(`the row ${id} stands twice`);
    table.positions.set(id, table.rows.push(id) - 1);
  }
  if (table.rows.length === 0) rows.fail("a table has at least one row");
  return names.define(name, entry.at, table);
}

function checkMapCell(scope: Scope, entry: Entry, type: Ty & { kind: "map" }): Expr {
  const { table, item } = type;
  for (const [id, member] of entry.members("free")) {
    if (!table.positions.has(id)) member.fail(`${table.name} has no row ${id}`);
  }
  const items = table.rows.map((id): Expr => {
    const member = entry.get(id);
    if (member) return checkCell(scope, member, item);
    scope.useBlank(item);
    return { kind: "blank", type: item };
  });
  return { kind: "list", items, type };
}

function checkCell(scope: Scope, entry: Entry, type: Ty): Expr {
  scope.at = entry.at;
  switch (type.kind) {
    case "text":
      return literal(entry.text());
    case "row":
      return rowLiteral(scope, type.table, entry.text());
    case "list":
      return {
        kind: "list",
        items: entry.items().map((item) => checkCell(scope, item, type.item)),
        type,
      };
    case "map":
      return checkMapCell(scope, entry, type);
    case "record": {
      const fields = entry.members("free").map(([name, member]) => {
        const field =
          type.record.fields.get(name) ?? member.fail(`${type.name} has no field ${name}`);
        return { field, value: checkCell(scope, member, field.type) };
      });
      return recordOf(scope, type.record, fields);
    }
    default: {
      const { expr } = checkFormula(scope, entry, type);
      return expr.kind === "literal"
        ? expr
        : { kind: "located", at: entry.at, operand: expr, type };
    }
  }
}

function cellOf(row: Entry, column: string): Entry | undefined {
  return row.isObject ? row.get(column) : undefined;
}

function valueColumn(
  names: Declarations,
  table: Table,
  name: string,
  entry: Entry,
  rows: Entry[],
): Column {
  const { type: syntax, value } = parseDeclaration(entry, name);
  const type = names.type(syntax, entry.at);
  const fallback = value && names.startValue(entry, type, value);
  const usage = names.graph.add(entry.at, 0);
  const cells = rows.map((row) => {
    const cell = cellOf(row, name);
    const constant = cell
      ? names.constant(cell, type, (scope) => checkCell(scope, cell, type))
      : fallback;
    if (!constant) return row.fail(`this row must fill the column ${name}`);
    usage.use(constant.usage, row.at);
    return constant;
  });
  return { kind: "column", table, name, type, usage, fallback, cells };
}

function functionColumn(
  names: Declarations,
  table: Table,
  name: string,
  entry: Entry,
  rows: Entry[],
): Routine {
  if (LIST_METHODS.has(name)) entry.fail(`a function column may not be named ${name}`);
  const fields = entry.fields([], ["args", "returns", "do"]);
  const routine = names.routine(
    "functionColumn",
    `${table.name}.${name}`,
    names.graph.add(entry.at, 0),
    fields.doc,
  );
  routine.args = [{ kind: "local", name: "self", type: table.type, changeable: false }];
  names.sign(routine, fields.args, fields.returns);
  names.code.push(() => {
    routine.body = checkBlock(names.scopeOf(routine), fields.do);
    for (const [position, row] of rows.entries()) {
      const block = cellOf(row, name);
      if (block) routine.rowBodies.set(position, checkBlock(names.scopeOf(routine), block));
      else if (!fields.do && routine.returns !== NOTHING)
        row.fail(`this row needs a block for ${name}`);
    }
  });
  return routine;
}

export function fillTable(names: Declarations, table: Table, entry: Entry): void {
  const parts = partsOf(entry);
  const rows = parts.rows.items();
  const columns = parts.columns?.members() ?? [];
  const known = new Set(["id", "doc", ...columns.map(([name]) => name)]);
  for (const row of rows.filter(({ isObject }) => isObject)) {
    for (const [key, cell] of row.members("free")) {
      if (!known.has(key)) cell.fail(`${table.name} has no column ${key}`);
    }
    row.get("doc")?.text();
  }
  for (const [name, column] of columns) {
    if (name === "id" || name === "doc") column.fail(`a column may not be named ${name}`);
    const make = column.isObject ? functionColumn : valueColumn;
    table.columns.set(name, make(names, table, name, column, rows));
  }
}
