/** Compiles chains of operators. */

import type { Expr, ExprOf, Ty } from "../front/model.ts";
import type { ArithmeticOperator } from "../front/syntax/tree.ts";
import { BOOL, INT, isCompound, REAL, TEXT } from "../front/types.ts";
import { rangeBounds } from "./builtins.ts";
import {
  AND,
  COMPARED,
  type Code,
  call,
  isSimple,
  LOOSE,
  listed,
  OR,
  operand,
  PREFIXED,
  pure,
  risky,
  SUMMED,
  sharedBy,
} from "./code.ts";
import { compile } from "./expressions.ts";
import { type Body, typeText } from "./unit.ts";
import { comparer } from "./values.ts";

export function applyOperator(
  body: Body,
  left: Code,
  operator: ArithmeticOperator,
  right: Code,
  type: Ty,
): Code {
  const { site } = body;
  if (type.kind === "list") return risky(call("concat", left, right, site));
  if (type === TEXT) return risky(call("joinTwo", left, right, site));
  if (operator === "//" || operator === "%") {
    const text = call(operator === "%" ? "modulo" : "floorDiv", left, right, site);
    return /^[1-9]\d*$/.test(right.text) ? pure(text, [left]) : risky(text);
  }
  const check = type === REAL ? "finite" : "fit";
  const isSum = operator === "+" || operator === "-";
  return risky(
    call(
      check,
      `${operand(left, isSum ? SUMMED : PREFIXED)} ${operator} ${operand(right, PREFIXED)}`,
      site,
    ),
  );
}

export function compileArithmetic(body: Body, expr: ExprOf<"arithmetic">): Code {
  const total = body.mayNest(expr.rest.length) ? null : body.temporary(expr.type);
  const steps: string[] = [];
  let result = compile(body, expr.first);
  const parts = [result];
  let type = expr.first.type;
  for (const link of expr.rest) {
    if (total) {
      steps.push(`${total} = ${result.text}`);
      result = risky(total);
    }
    if (link.operator === "/" || link.operand.type === REAL) type = REAL;
    const right = compile(body, link.operand);
    parts.push(right);
    result = applyOperator(body, result, link.operator, right, type);
  }
  if (total) result = risky(`(${listed([...steps, result])})`);
  return type.kind === "list" && isCompound(type.item)
    ? { ...result, shares: sharedBy(parts) }
    : result;
}

/** Whether TypeScript could think that it knows the answer, which it takes for a mistake. */
function mayLookDecided(body: Body, sides: Code[], type: Ty): boolean {
  const isLiteral = ({ text, binding }: Code) => binding === LOOSE || /^[-\d"(]/.test(text);
  const open = sides.filter((side) => !/^[-\d"]/.test(side.text) || side.binding === LOOSE);
  const known =
    type === BOOL ||
    sides.every(isLiteral) ||
    open.some(
      ({ text, binding }) => binding === LOOSE || text.startsWith("($") || body.compared.has(text),
    );
  for (const { text } of open) body.compared.add(text);
  return known || sides[0]?.text === sides[1]?.text;
}

export function compileEquality(
  body: Body,
  left: Code,
  right: Code,
  type: Ty,
  negated: boolean,
): Code {
  const { unit } = body;
  const sides = [left, right];
  let test: string;
  if (isCompound(type)) test = call(comparer(unit, type), left, right, body.site);
  else if (unit.typed && mayLookDecided(body, sides, type)) test = call("same", left, right);
  else
    return pure(
      `${operand(left, SUMMED)} ${negated ? "!==" : "==="} ${operand(right, SUMMED)}`,
      sides,
      COMPARED,
    );
  return negated ? pure(`!${test}`, sides, PREFIXED) : pure(test, sides);
}

/** The list's source text, with a type that lets TypeScript search it for an `item`. */
function searchable(body: Body, list: Code, item: Ty, isUndecided: boolean): string {
  return body.unit.typed && isUndecided
    ? `(${operand(list)} as ${typeText(item)}[])`
    : operand(list);
}

function searchList(body: Body, item: Code, list: Code, type: Ty, isUndecided: boolean): Code {
  const early = item.quiet || list.quiet ? null : body.temporary(type);
  const source = searchable(body, list, type, isUndecided);
  const test = isCompound(type)
    ? `${call("find", source, early ?? item, body.site, comparer(body.unit, type))} >= 0`
    : `${source}.includes(${early ?? item.text})`;
  if (early) return risky(`(${early} = ${item.text}, ${test})`);
  return pure(test, [item, list], isCompound(type) ? COMPARED : undefined);
}

export function compileMembership(body: Body, item: Code, list: Expr, type: Ty): Code {
  const bounds = rangeBounds(body, list);
  if (bounds) return risky(call("inRange", item, bounds.start, bounds.end, body.site));
  return searchList(body, item, compile(body, list), type, list.type.undecided);
}

export function compileComparison(body: Body, expr: ExprOf<"comparison">): Code {
  let left = compile(body, expr.first);
  const tests = expr.rest.map(({ operator, operand: next, type }, i) => {
    const isLast = i === expr.rest.length - 1;
    const isSearch = operator === "in" || operator === "not in";
    const negate = (test: Code) =>
      operator === "in" ? test : pure(`!${operand(test)}`, [test], PREFIXED);
    if (isSearch && isLast) return negate(compileMembership(body, left, next, type));
    const before = left;
    let right = compile(body, next);
    left = right;
    if (!isLast && !isSimple(right)) {
      left = pure(body.temporary(next.type.kind === "undecided" ? INT : next.type));
      right = risky(`(${left.text} = ${right.text})`);
    }
    if (isSearch) return negate(searchList(body, before, right, type, next.type.undecided));
    if (operator === "==" || operator === "!=")
      return compileEquality(body, before, right, type, operator === "!=");
    return pure(
      `${operand(before, SUMMED)} ${operator} ${operand(right, SUMMED)}`,
      [before, right],
      COMPARED,
    );
  });
  return allOf(tests);
}

export function allOf(tests: Code[]): Code {
  if (tests.length <= 1) return tests[0] ?? pure("true");
  return pure(tests.map((test) => operand(test, AND)).join(" && "), tests, AND);
}

export function compileLogic(body: Body, expr: ExprOf<"logic">): Code {
  const tests = expr.operands.map((one) => compile(body, one));
  if (expr.operator === "and") return allOf(tests);
  return pure(tests.map((test) => operand(test, OR)).join(" || "), tests, OR);
}

export function compileConditional(body: Body, expr: ExprOf<"conditional">): Code {
  const branches = expr.branches.map(({ test, value }) => ({
    test: compile(body, test),
    value: compile(body, value),
  }));
  const otherwise = compile(body, expr.otherwise);
  const values = [otherwise, ...branches.map(({ value }) => value)];
  const parts = [...values, ...branches.map(({ test }) => test)];
  const shares = sharedBy(values);
  if (body.mayNest(branches.length)) {
    const heads = branches.map(
      ({ test, value }) => `${operand(test, OR)} ? ${operand(value, OR)} : `,
    );
    return { ...pure(heads.join("") + otherwise.text, parts, LOOSE), shares };
  }
  const result = body.temporary(expr.type);
  const tries = branches.map(
    ({ test, value }) => `${operand(test, AND)} && (${result} = ${value.text}, true)`,
  );
  return {
    ...pure(
      `${tries.join(" || ")} ? ${result}${body.unit.ts("!")} : ${otherwise.text}`,
      parts,
      LOOSE,
    ),
    shares,
  };
}
