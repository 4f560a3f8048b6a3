/** Checks blocks, and the expressions and templates that stand by themselves. */

import { ASKS, CHANGES, EMITS } from "../effects.ts";
import type { Block, Expr, Formula, Statement, Template, Ty } from "../model.ts";
import type { Entry } from "../read/entry.ts";
import { parseBlock } from "../syntax/blocks.ts";
import { parseExpression } from "../syntax/parser.ts";
import { parseTemplate } from "../syntax/templates.ts";
import type { Line, StatementSyntax, Syntax } from "../syntax/tree.ts";
import { BOOL, INT, NOTHING, TEXT } from "../types.ts";
import { contentsOf, unhandled } from "../walk.ts";
import { checkAction, checkArguments, checkCall, checkPlace, splitCall } from "./calls.ts";
import { checkAs, checkExpression, checkLoop } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import { findQuestion } from "./seats.ts";

type SyntaxOf<Kind> = StatementSyntax & { kind: Kind };

function checkLet(scope: Scope, syntax: SyntaxOf<"let">, line: Line): Statement {
  const found = checkExpression(scope, syntax.value, true);
  const value = syntax.type ? scope.fit(found, scope.names.type(syntax.type, scope.at)) : found;
  return { ...line, kind: "let", local: scope.declare(syntax.name, value.type, true), value };
}

function checkAssign(scope: Scope, syntax: SyntaxOf<"assign">, line: Line): Statement {
  const { operator } = syntax;
  const place = checkPlace(scope, syntax.target);
  const joins = operator === "+=" && (place.type === TEXT || place.type.kind === "list");
  if (operator !== "=" && !joins && place.type !== INT) scope.fail(`${operator} needs an int`);
  return {
    ...line,
    kind: "assign",
    place,
    operator,
    value: checkAs(scope, syntax.value, place.type, true),
  };
}

function checkReturn(scope: Scope, syntax: Syntax | null): Expr | null {
  const { returns = NOTHING } = scope.allowed;
  if (returns === NOTHING) return syntax && scope.fail("there is no value to return here");
  return checkAs(scope, syntax ?? scope.fail(`return needs a ${returns.name}`), returns, true);
}

function checkEmit(scope: Scope, call: Syntax, line: Line): Statement {
  const { name, args } = splitCall(scope, call);
  const event = scope.names.events.get(name) ?? scope.fail(`the event ${name} is not in feedback`);
  scope.usage.does(EMITS, scope.at);
  return {
    ...line,
    kind: "emit",
    event,
    args: checkArguments(scope, name, args ?? [], event.args, true),
  };
}

function checkAsk(scope: Scope, { call, seat }: SyntaxOf<"ask">, line: Line): Statement {
  const { name, args } = splitCall(scope, call);
  const question = findQuestion(scope, name);
  if (seat && !scope.names.current) scope.fail("of needs the players section");
  scope.usage.does(CHANGES | ASKS, scope.at);
  return {
    ...line,
    kind: "ask",
    question,
    args: checkArguments(scope, name, args ?? [], question.question?.with ?? [], true),
    seat: seat && checkAs(scope, seat, INT),
  };
}

function checkChoose(scope: Scope, call: Syntax, line: Line): Statement {
  if (!scope.allowed.policy) scope.fail("only a policy can choose");
  const { policies } = scope.names;
  const policy = call.kind === "name" ? call.name : "";
  if (!policies.has(policy) && policy !== "first" && policy !== "random") {
    return { ...line, kind: "choose", action: checkAction(scope, call) };
  }
  const usage = policies.get(policy);
  if (usage) scope.usage.use(usage, scope.at);
  return { ...line, kind: "handOver", policy };
}

function checkStatement(scope: Scope, syntax: StatementSyntax, inLoop: boolean): Statement {
  const line = { at: syntax.at, text: syntax.text };
  scope.at = syntax.at;
  switch (syntax.kind) {
    case "let":
      return checkLet(scope, syntax, line);
    case "assign":
      return checkAssign(scope, syntax, line);
    case "if": {
      const branches = syntax.branches.map(({ at, text, test, body }) => {
        scope.at = at;
        return { at, text, test: checkAs(scope, test, BOOL), body: checkBody(scope, body, inLoop) };
      });
      const otherwise = syntax.otherwise && checkBody(scope, syntax.otherwise, inLoop);
      return { ...line, kind: "if", branches, otherwise };
    }
    case "for":
      return scope.nested(() => {
        const loop = checkLoop(scope, syntax.loop);
        return { ...line, kind: "for", loop, body: checkBody(scope, syntax.body, true) };
      });
    case "while": {
      const test = checkAs(scope, syntax.test, BOOL);
      const limit = checkAs(scope, syntax.limit, INT);
      return { ...line, kind: "while", test, limit, body: checkBody(scope, syntax.body, true) };
    }
    case "break":
    case "continue":
      return inLoop ? { ...line, kind: syntax.kind } : scope.fail(`${syntax.kind} needs a loop`);
    case "return":
      return { ...line, kind: "return", value: checkReturn(scope, syntax.value) };
    case "emit":
      return checkEmit(scope, syntax.call, line);
    case "ask":
      return checkAsk(scope, syntax, line);
    case "choose":
      return checkChoose(scope, syntax.call, line);
    case "call":
      if (syntax.call.kind !== "call") scope.fail("expected a call");
      return { ...line, kind: "call", call: checkCall(scope, syntax.call, true) };
    default:
      return unhandled(syntax);
  }
}

function checkBody(scope: Scope, body: StatementSyntax[], inLoop: boolean): Block {
  return scope.nested(() => body.map((syntax) => checkStatement(scope, syntax, inLoop)));
}

function breaks(block: Block): boolean {
  return block.some((statement) =>
    statement.kind === "if"
      ? contentsOf(statement).blocks.some(breaks)
      : statement.kind === "break",
  );
}

function alwaysReturns(block: Block): boolean {
  return block.some((statement) => {
    // Only a `return` or a fault leaves a `while true` that has no `break`.
    if (statement.kind === "while" && statement.test.kind === "literal")
      return statement.test.value === true && !breaks(statement.body);
    if (statement.kind !== "if") return statement.kind === "return";
    return contentsOf(statement).blocks.every(alwaysReturns);
  });
}

export function checkBlock(scope: Scope, entry: Entry | undefined): Block {
  if (!entry) return [];
  const block = checkBody(scope, parseBlock(entry), false);
  const { returns = NOTHING } = scope.allowed;
  if (returns !== NOTHING && !alwaysReturns(block)) entry.fail("this must return on every path");
  return block;
}

export function lineOf(entry: Entry): Line {
  return {
    at: entry.at,
    text: Array.isArray(entry.value) ? JSON.stringify(entry.value) : String(entry.value),
  };
}

export function checkFormula(
  scope: Scope,
  entry: Entry,
  type?: Ty,
  syntax = parseExpression(entry),
): Formula {
  scope.at = entry.at;
  const expr = checkExpression(scope, syntax);
  return { ...lineOf(entry), expr: type ? scope.fit(expr, type) : expr };
}

export function optionalFormula(scope: Scope, entry: Entry | undefined, type: Ty): Formula | null {
  return entry ? checkFormula(scope, entry, type) : null;
}

/** `checkHole` lets the view show perceived values. */
export function checkTemplate(scope: Scope, entry: Entry, checkHole = checkExpression): Template {
  scope.at = entry.at;
  const parts = parseTemplate(entry).map((part) =>
    typeof part === "string" ? part : checkHole(scope, part),
  );
  return { at: entry.at, parts };
}
