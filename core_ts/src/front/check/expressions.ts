/** Resolves the names of an expression, and gives it a type. */

import { READS_HIDDEN, READS_STATE } from "../effects.ts";
import type { Expr, ExprOf, Loop, Table, Ty, Variable } from "../model.ts";
import type { LoopSyntax, Syntax } from "../syntax/tree.ts";
import { BOOL, INT, listOf, NOTHING, REAL, TEXT, UNDECIDED } from "../types.ts";
import { unhandled } from "../walk.ts";
import { checkCall } from "./calls.ts";
import { checkDepth, type Scope } from "./scope.ts";
import { checkAsked, checkStatus, ownField } from "./seats.ts";

type SyntaxOf<Kind> = Syntax & { kind: Kind };

export function literal(value: number | boolean | string): Expr {
  const type = typeof value === "number" ? INT : typeof value === "boolean" ? BOOL : TEXT;
  return { kind: "literal", value, type };
}

export function rowLiteral(scope: Scope, table: Table, id: string): Expr {
  const value = table.positions.get(id) ?? scope.fail(`${table.name} has no row ${id}`);
  return { kind: "literal", value, type: table.type };
}

/** The type of a list's items. */
export function itemType(scope: Scope, list: Expr): Ty {
  if (list.type.kind === "list") return list.type.item;
  return list.type === UNDECIDED
    ? UNDECIDED
    : scope.fail(`expected a list, found ${list.type.name}`);
}

export function listType(scope: Scope, item: Ty): Ty {
  return item === REAL
    ? scope.fail("a list cannot hold reals")
    : checkDepth(listOf(item), scope.at);
}

/** An int, or a real where it is one already. */
export function asNumber(scope: Scope, expr: Expr): Expr {
  return expr.type === REAL ? expr : scope.fit(expr, INT);
}

function readVariable(scope: Scope, variable: Variable, isSecret: boolean): Expr {
  scope.usage.does(isSecret ? READS_STATE | READS_HIDDEN : READS_STATE, scope.at);
  if (variable.prefix === "") scope.usage.variables.add(variable.name);
  return { kind: "variable", variable, type: variable.type };
}

function checkName(scope: Scope, name: string): Expr {
  const perceived = scope.allowed.reals ? scope.names.perceived.get(name) : undefined;
  const meaning = scope.lookUp(name) ?? perceived ?? scope.fail(`unknown name ${name}`);
  switch (meaning.kind) {
    case "local":
      return { kind: "local", local: meaning, type: meaning.type };
    case "variable":
      return readVariable(scope, meaning, meaning.hidden);
    case "param":
      return { kind: "param", name, type: meaning.type };
    case "status":
      return checkStatus(scope, name as "over");
    case "table":
      return { kind: "rows", table: meaning, type: listOf(meaning.type) };
    case "derived":
    case "perceived":
      scope.usage.use(meaning.usage, scope.at);
      return { kind: "call", routine: meaning, args: [], type: meaning.returns };
    case "function":
    case "functionColumn":
    case "record":
    case "stream":
    case "self":
      return scope.fail(`${name} is not a value here`);
    default:
      return unhandled(meaning);
  }
}

function checkCell(scope: Scope, row: Expr, table: Table, name: string): Expr {
  if (name === "id") return { kind: "rowId", row, table, type: TEXT };
  const column = table.columns.get(name) ?? scope.fail(`${table.name} has no column ${name}`);
  if (column.kind !== "column") scope.fail(`${name} is a function column: call it`);
  const cell = row.kind === "literal" ? column.cells[row.value as number] : undefined;
  scope.usage.use((cell ?? column).usage, scope.at);
  return { kind: "cell", row, column, type: column.type };
}

export function attributeOf(scope: Scope, target: Expr, name: string): Expr {
  const { type } = target;
  if (type.kind === "row") return checkCell(scope, target, type.table, name);
  const field = type.kind === "record" ? type.record.fields.get(name) : undefined;
  if (!field) scope.fail(`${type.name} has no field ${name}`);
  return { kind: "field", target, name, type: field.type };
}

function checkAttribute(scope: Scope, { target, name }: SyntaxOf<"attribute">): Expr {
  const table = target.kind === "name" ? scope.lookUp(target.name) : undefined;
  if (table?.kind === "table") return rowLiteral(scope, table, name);
  const asked = target.kind === "name" ? checkAsked(scope, target.name, name) : null;
  return asked ?? attributeOf(scope, checkExpression(scope, target), name);
}

export function indexOf(scope: Scope, target: Expr, index: Expr): Expr {
  const { type } = target;
  if (type.kind !== "list" && type.kind !== "map") scope.fail(`${type.name} has no items`);
  const key = scope.fit(index, type.kind === "map" ? type.table.type : INT);
  return { kind: "index", target, index: key, type: type.item };
}

function checkIndex(scope: Scope, { target, index }: SyntaxOf<"index">): Expr {
  const own = ownField(scope, target, index);
  const list = own ? readVariable(scope, own, false) : checkExpression(scope, target);
  return indexOf(scope, list, checkExpression(scope, index));
}

function checkList(scope: Scope, syntax: Syntax[]): Expr {
  const items = syntax.map((item) => checkExpression(scope, item));
  const item = items.reduce((type, other) => scope.common(type, other.type), UNDECIDED);
  return {
    kind: "list",
    items: items.map((one) => scope.fit(one, item)),
    type: listType(scope, item),
  };
}

/** Declares the loop's variables in the present scope. */
export function checkLoop(scope: Scope, syntax: LoopSyntax): Loop {
  const source = checkExpression(scope, syntax.source);
  const index = syntax.index === null ? null : scope.declare(syntax.index, INT);
  return { index, item: scope.declare(syntax.item, itemType(scope, source)), source };
}

function checkComprehension(scope: Scope, syntax: SyntaxOf<"comprehension">): Expr {
  return scope.nested(() => {
    const clauses = syntax.clauses.map((clause) =>
      "test" in clause ? { test: checkAs(scope, clause.test, BOOL) } : checkLoop(scope, clause),
    );
    const item = checkExpression(scope, syntax.item);
    return { kind: "comprehension", item, clauses, type: listType(scope, item.type) };
  });
}

function checkNegation(scope: Scope, syntax: Syntax): Expr {
  const operand = asNumber(scope, checkExpression(scope, syntax));
  if (operand.kind === "literal") return { ...operand, value: 0 - (operand.value as number) };
  return { kind: "negate", operand, type: operand.type };
}

function checkArithmetic(scope: Scope, syntax: SyntaxOf<"arithmetic">): Expr {
  const first = checkExpression(scope, syntax.first);
  const links = syntax.rest.map((link) => ({
    ...link,
    operand: checkExpression(scope, link.operand),
  }));
  const types = [first.type, ...links.map(({ operand }) => operand.type)];
  const joins = links.every(({ operator }) => operator === "+");
  if (joins && types.some((type) => type === TEXT || type.kind === "list")) {
    const type = types.reduce((a, b) => scope.common(a, b));
    const rest = links.map((link) => ({ ...link, operand: scope.fit(link.operand, type) }));
    return { kind: "arithmetic", first: scope.fit(first, type), rest, type };
  }
  let type = asNumber(scope, first).type;
  const rest = links.map(({ operator, operand }) => {
    if (operator === "/" && !scope.allowed.reals) scope.fail("there is no /: use //");
    if (operator === "/" || operand.type === REAL) type = REAL;
    if (type === REAL && (operator === "//" || operator === "%"))
      scope.fail(`${operator} needs ints`);
    return { operator, operand: asNumber(scope, operand) };
  });
  return { kind: "arithmetic", first: asNumber(scope, first), rest, type };
}

/** The type of values that may be ints and reals together, or else must fit each other. */
function widest(scope: Scope, a: Ty, b: Ty): Ty {
  return (a === REAL && b === INT) || (a === INT && b === REAL) ? REAL : scope.common(a, b);
}

function checkComparison(scope: Scope, syntax: SyntaxOf<"comparison">): Expr {
  const first = checkExpression(scope, syntax.first);
  let left = first;
  const rest = syntax.rest.map((link): ExprOf<"comparison">["rest"][0] => {
    const { operator } = link;
    const operand = checkExpression(scope, link.operand);
    let type: Ty;
    if (operator === "in" || operator === "not in") {
      type = scope.common(left.type, itemType(scope, operand));
      listType(scope, type);
    } else if (operator === "==" || operator === "!=")
      type = widest(scope, left.type, operand.type);
    else type = widest(scope, asNumber(scope, left).type, asNumber(scope, operand).type);
    left = operand;
    return { operator, operand, type };
  });
  return { kind: "comparison", first, rest, type: BOOL };
}

function checkConditional(scope: Scope, syntax: SyntaxOf<"conditional">): Expr {
  const loose = syntax.branches.map(({ test, value }) => ({
    value: checkExpression(scope, value),
    test: checkAs(scope, test, BOOL),
  }));
  const otherwise = checkExpression(scope, syntax.otherwise);
  const type = loose.reduce(
    (common, { value }) => widest(scope, common, value.type),
    otherwise.type,
  );
  const fit = (value: Expr) => (type === REAL ? value : scope.fit(value, type));
  const branches = loose.map(({ test, value }) => ({ test, value: fit(value) }));
  return { kind: "conditional", branches, otherwise: fit(otherwise), type };
}

/** With `alone`, it stands alone, and so may be a call that changes state. */
export function checkExpression(scope: Scope, syntax: Syntax, alone = false): Expr {
  switch (syntax.kind) {
    case "literal":
      return literal(syntax.value);
    case "decimal":
      if (!scope.allowed.reals) scope.fail("a number has no fraction: scale it");
      if (!Number.isFinite(syntax.value)) scope.fail("too large a number");
      return { kind: "literal", value: syntax.value, type: REAL };
    case "name":
      return checkName(scope, syntax.name);
    case "list":
      return checkList(scope, syntax.items);
    case "comprehension":
      return checkComprehension(scope, syntax);
    case "attribute":
      return checkAttribute(scope, syntax);
    case "index":
      return checkIndex(scope, syntax);
    case "call": {
      const call = checkCall(scope, syntax, alone);
      return call.type === NOTHING ? scope.fail("this call gives no value") : call;
    }
    case "not":
      return { kind: "not", operand: checkAs(scope, syntax.operand, BOOL), type: BOOL };
    case "negate":
      return checkNegation(scope, syntax.operand);
    case "arithmetic":
      return checkArithmetic(scope, syntax);
    case "comparison":
      return checkComparison(scope, syntax);
    case "logic": {
      const operands = syntax.operands.map((operand) => checkAs(scope, operand, BOOL));
      return { kind: "logic", operator: syntax.operator, operands, type: BOOL };
    }
    case "conditional":
      return checkConditional(scope, syntax);
    default:
      return unhandled(syntax);
  }
}

export function checkAs(scope: Scope, syntax: Syntax, type: Ty, alone = false): Expr {
  return scope.fit(checkExpression(scope, syntax, alone), type);
}
