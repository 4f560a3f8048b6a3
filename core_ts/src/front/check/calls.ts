/** Checks calls of every kind, and the places that statements and list methods change. */

import { CHANGES, CHANGES_OPEN, DRAWS, DRAWS_FOR_POLICY } from "../effects.ts";
import type {
  ActionExpr,
  Draw,
  Expr,
  FieldDef,
  ListMethod,
  Local,
  RecordDef,
  Routine,
  Ty,
} from "../model.ts";
import type { CallSyntax, Syntax } from "../syntax/tree.ts";
import { BOOL, INT, listOf, NOTHING } from "../types.ts";
import { placeRoot } from "../walk.ts";
import { checkBuiltin, fitArguments } from "./builtins.ts";
import { attributeOf, checkAs, checkExpression, indexOf, itemType } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import { checkAsking } from "./seats.ts";

type Signature = (item: Ty) => [args: Ty[], result: Ty];

export const LIST_METHODS = new Map<string, Signature>([
  ["push", (item) => [[item], NOTHING]],
  ["insert", (item) => [[INT, item], NOTHING]],
  ["extend", (item) => [[listOf(item)], NOTHING]],
  ["take", (item) => [[INT], item]],
  ["pop", (item) => [[], item]],
  ["remove", (item) => [[item], NOTHING]],
  ["clear", () => [[], NOTHING]],
]);

const DRAW_METHODS = new Map<string, Signature>([
  ["roll", () => [[INT, INT], INT]],
  ["chance", () => [[INT, INT], BOOL]],
  ["weighted", () => [[listOf(INT)], INT]],
  ["pick", (item) => [[listOf(item)], item]],
  ["shuffle", (item) => [[listOf(item)], listOf(item)]],
]);

function positional(scope: Scope, call: CallSyntax): Syntax[] {
  if (call.names.some((name) => name !== null)) scope.fail("only a record takes named arguments");
  return call.args;
}

function checkEach(scope: Scope, args: Syntax[], alone = false): Expr[] {
  return args.map((arg) => checkExpression(scope, arg, alone));
}

export function checkArguments(
  scope: Scope,
  name: string,
  args: Syntax[],
  declared: Local[],
  alone = false,
): Expr[] {
  const types = declared.map(({ type }) => type);
  return fitArguments(scope, name, checkEach(scope, args, alone), types);
}

/** `name(args)`, or a bare `name`, whose `args` are null. */
export function splitCall(scope: Scope, syntax: Syntax): { name: string; args: Syntax[] | null } {
  if (syntax.kind === "name") return { name: syntax.name, args: null };
  if (syntax.kind !== "call" || syntax.callee.kind !== "name")
    scope.fail("expected name(arguments)");
  return { name: syntax.callee.name, args: positional(scope, syntax) };
}

export function checkAction(scope: Scope, syntax: Syntax): ActionExpr {
  const { name, args } = splitCall(scope, syntax);
  const verb = scope.names.verbs.get(name) ?? scope.fail(`unknown verb ${name}`);
  const declared = verb.args.map(({ local }) => local);
  return { verb, args: checkArguments(scope, name, args ?? [], declared) };
}

/** A place that is about to change. */
export function checkPlace(scope: Scope, syntax: Syntax): Expr {
  if (syntax.kind === "attribute") {
    const field = attributeOf(scope, checkPlace(scope, syntax.target), syntax.name);
    return field.kind === "field" ? field : scope.fail("a table's cell cannot change");
  }
  if (syntax.kind === "index") {
    const target = checkPlace(scope, syntax.target);
    const index = scope.forbidding(DRAWS | DRAWS_FOR_POLICY, () =>
      checkExpression(scope, syntax.index),
    );
    return indexOf(scope, target, index);
  }
  const root = checkExpression(scope, syntax);
  if (root.kind === "variable")
    scope.usage.does(root.variable.hidden ? CHANGES : CHANGES | CHANGES_OPEN, scope.at);
  else if (root.kind !== "local" || !root.local.changeable) {
    scope.fail("only state, a resource or a let can change");
  }
  return root;
}

/** A record from the fields given; it needs the defaults of the rest. */
export function recordOf(
  scope: Scope,
  record: RecordDef,
  fields: { field: FieldDef; value: Expr }[],
): Expr {
  const given = new Set(fields.map(({ field }) => field));
  if (given.size < fields.length) scope.fail("a field is given twice");
  for (const field of record.fields.values()) {
    if (!given.has(field)) scope.usage.use(field.start.usage, scope.at);
  }
  return { kind: "record", record, fields, type: record.type };
}

function checkRecord(scope: Scope, record: RecordDef, call: CallSyntax): Expr {
  const fields = call.args.map((arg, i) => {
    const name = call.names[i] ?? scope.fail(`${record.name} takes its fields by name`);
    const field = record.fields.get(name) ?? scope.fail(`${record.name} has no field ${name}`);
    return { field, value: checkAs(scope, arg, field.type) };
  });
  return recordOf(scope, record, fields);
}

function callRoutine(scope: Scope, routine: Routine, args: Expr[], alone: boolean): Expr {
  scope.usage.use(routine.usage, scope.at);
  if (!alone) scope.names.graph.nestCall(routine.usage, scope.at);
  const types = routine.args.map(({ type }) => type);
  return {
    kind: "call",
    routine,
    args: fitArguments(scope, routine.name, args, types),
    type: routine.returns,
  };
}

function checkLegal(scope: Scope, [syntax, ...extra]: Syntax[]): Expr {
  if (!scope.allowed.legal) scope.fail("legal is only for policies, scenarios and the view");
  if (!syntax || extra.length > 0) scope.fail("legal takes one action");
  const action = checkAction(scope, syntax);
  scope.usage.use(action.verb.guardUsage, scope.at);
  return { kind: "legal", action, type: BOOL };
}

function checkBag(scope: Scope, stream: string, [store, items, ...extra]: Syntax[]): Expr {
  if (!store || !items || extra.length > 0) scope.fail("bag takes a list of the state, and items");
  const place = checkPlace(scope, store);
  if (placeRoot(place).kind !== "variable") scope.fail("the store of a bag is a list of the state");
  const type = itemType(scope, place);
  return { kind: "bag", stream, place, items: checkAs(scope, items, place.type), type };
}

function checkDraw(scope: Scope, stream: string, name: string, syntax: Syntax[]): Expr {
  scope.usage.does(stream === "policy" ? DRAWS_FOR_POLICY : DRAWS, scope.at);
  if (name === "bag") return checkBag(scope, stream, syntax);
  const signature = DRAW_METHODS.get(name) ?? scope.fail(`a stream has no draw ${name}`);
  const outer = scope.usage;
  const usage = name === "weighted" ? scope.names.graph.add(scope.at, 0) : outer;
  if (usage !== outer) outer.use(usage, scope.at);
  scope.usage = usage;
  const args = checkEach(scope, syntax);
  scope.usage = outer;
  const takesList = name === "pick" || name === "shuffle";
  const [types, type] = signature(takesList && args[0] ? itemType(scope, args[0]) : INT);
  return {
    kind: "draw",
    stream,
    name: name as Draw,
    args: fitArguments(scope, name, args, types),
    usage,
    type,
  };
}

function checkMethod(
  scope: Scope,
  target: Syntax,
  name: string,
  args: Syntax[],
  alone: boolean,
): Expr {
  const stream = target.kind === "name" && scope.lookUp(target.name)?.kind === "stream";
  const listMethod = LIST_METHODS.get(name);
  if (!alone && (stream ? name === "bag" : listMethod))
    scope.fail(`a call of ${name} must stand alone`);
  if (stream) return checkDraw(scope, target.name, name, args);
  if (listMethod) {
    const place = checkPlace(scope, target);
    const [types, type] = listMethod(itemType(scope, place));
    const checked = fitArguments(scope, name, checkEach(scope, args, true), types);
    return { kind: "method", name: name as ListMethod, place, args: checked, type };
  }
  const row = checkExpression(scope, target);
  const column = row.type.kind === "row" ? row.type.table.columns.get(name) : undefined;
  if (column?.kind !== "functionColumn") scope.fail(`${row.type.name} has no function ${name}`);
  return callRoutine(scope, column, [row, ...checkEach(scope, args, alone)], alone);
}

export function checkCall(scope: Scope, call: CallSyntax, alone: boolean): Expr {
  const { callee } = call;
  if (callee.kind === "attribute") {
    return checkMethod(scope, callee.target, callee.name, positional(scope, call), alone);
  }
  if (callee.kind !== "name") scope.fail("only a name or x.name can be called");
  const meaning = scope.names.globals.get(callee.name);
  if (meaning?.kind === "record") return checkRecord(scope, meaning, call);
  const args = positional(scope, call);
  if (meaning?.kind === "function")
    return callRoutine(scope, meaning, checkEach(scope, args, alone), alone);
  if (callee.name === "legal") return checkLegal(scope, args);
  if (callee.name === "asking" && scope.names.hasQuestions) return checkAsking(scope, args);
  return checkBuiltin(scope, callee.name, checkEach(scope, args));
}
