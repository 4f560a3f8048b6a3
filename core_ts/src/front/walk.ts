/** The parts of each kind of node. Whatever only looks through a tree goes by these. */

import { CHANGES, EMITS } from "./effects.ts";
import type { Block, Expr, Statement } from "./model.ts";
import type { Syntax } from "./syntax/tree.ts";

/** Ends a `switch` over kinds, so that tsc names each place that a new kind must be added to. */
export function unhandled(node: never): never {
  throw new Error(`a node of the unknown kind ${(node as { kind: unknown }).kind}`);
}

/** The expressions directly inside one as it is written. A called name is not among them. */
export function partsOf(syntax: Syntax): Syntax[] {
  switch (syntax.kind) {
    case "literal":
    case "decimal":
    case "name":
      return [];
    case "list":
      return syntax.items;
    case "comprehension":
      return [...syntax.clauses.map((one) => ("test" in one ? one.test : one.source)), syntax.item];
    case "attribute":
      return [syntax.target];
    case "index":
      return [syntax.target, syntax.index];
    case "call":
      return syntax.callee.kind === "name" ? syntax.args : [syntax.callee, ...syntax.args];
    case "not":
    case "negate":
      return [syntax.operand];
    case "arithmetic":
    case "comparison":
      return [syntax.first, ...syntax.rest.map(({ operand }) => operand)];
    case "logic":
      return syntax.operands;
    case "conditional":
      return [...syntax.branches.flatMap(({ test, value }) => [test, value]), syntax.otherwise];
    default:
      return unhandled(syntax);
  }
}

/** What a statement holds, not counting what its blocks hold. */
export interface Contents {
  /** The place that it assigns to. */
  place?: Expr;
  values: Expr[];
  blocks: Block[];
}

export function contentsOf(statement: Statement): Contents {
  switch (statement.kind) {
    case "let":
    case "return":
      return { values: statement.value ? [statement.value] : [], blocks: [] };
    case "assign":
      return { place: statement.place, values: [statement.value], blocks: [] };
    case "if":
      return {
        values: statement.branches.map(({ test }) => test),
        blocks: [...statement.branches.map(({ body }) => body), statement.otherwise ?? []],
      };
    case "for":
      return { values: [statement.loop.source], blocks: [statement.body] };
    case "while":
      return { values: [statement.limit, statement.test], blocks: [statement.body] };
    case "break":
    case "continue":
    case "handOver":
      return { values: [], blocks: [] };
    case "emit":
      return { values: statement.args, blocks: [] };
    case "ask":
      return {
        values: [...statement.args, ...(statement.seat ? [statement.seat] : [])],
        blocks: [],
      };
    case "choose":
      return { values: statement.action.args, blocks: [] };
    case "call":
      return { values: [statement.call], blocks: [] };
    default:
      return unhandled(statement);
  }
}

/** Whether it is a call that changes something, or has one as an argument. */
export function isChanging(expr: Expr): boolean {
  if (expr.kind !== "call") return expr.kind === "method" || expr.kind === "bag";
  return (expr.routine.usage.effects & (CHANGES | EMITS)) !== 0 || expr.args.some(isChanging);
}

/** The local or the variable that a place lies in. */
export function placeRoot(place: Expr): Expr {
  return place.kind === "field" || place.kind === "index" ? placeRoot(place.target) : place;
}
