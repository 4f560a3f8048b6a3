/** Compiles the built-in functions. */

import type { Expr, ExprOf } from "../front/model.ts";
import { isCompound, REAL, type Ty } from "../front/types.ts";
import { type Code, call, listed, operand, PREFIXED, pure, risky } from "./code.ts";
import { compile, sharing } from "./expressions.ts";
import { compileComprehension, isFold } from "./loops.ts";
import type { Body } from "./unit.ts";
import { comparer, comparerIfNeeded, jsonWriter, shown } from "./values.ts";

/** Engines take only so many arguments in a call. */
const MAX_ARGUMENTS = 1000;

/** The runtime functions that take a built-in's arguments as they are, and then the site. */
const CHECKED = new Map(
  Object.entries({
    sum: "sum",
    ceil_div: "ceilDiv",
    round_div: "roundDiv",
    scale: "scale",
    compound: "compound",
    pow: "power",
    isqrt: "isqrt",
    join: "join",
    sorted: "sorted",
  }),
);
const UNFAILING = new Map(Object.entries({ abs: "Math.abs", sign: "Math.sign", clamp: "clamp" }));

/** The start and end of a `range(...)`, which need not be made to be walked or searched. */
export function rangeBounds(body: Body, expr: Expr): { start: Code; end: Code } | null {
  if (expr.kind !== "builtin" || expr.name !== "range") return null;
  const [first, second] = expr.args.map((arg) => compile(body, arg)) as [Code, Code?];
  return second ? { start: first, end: second } : { start: pure("0"), end: first };
}

function compileExtreme(body: Body, name: string, args: Code[]): Code {
  const sign = name.endsWith("max") ? 1 : -1;
  if (args.length > 1 && args.length <= MAX_ARGUMENTS)
    return pure(`Math.${name}(${listed(args)})`, args);
  const list = args.length > 1 ? `[${listed(args)}]` : listed(args);
  return risky(call(name.startsWith("arg") ? "extremeAt" : "extreme", list, sign, body.site));
}

/** A built-in that gives an item of its list, or a new list of the same items. */
function compileSelection(
  body: Body,
  name: string,
  item: Ty,
  [list, ...more]: [Code, ...Code[]],
): Code | null {
  const { site, unit } = body;
  switch (name) {
    case "first":
      return risky(`(${operand(list)}[0] ?? missing(${site}))`);
    case "last":
      return risky(call("last", list, site));
    case "sort_by":
      return risky(call("sortBy", list, ...more, site));
    case "reversed":
      return pure(`${operand(list)}.slice().reverse()`, [list]);
    case "slice":
      return pure(call("slice", list, ...more), [list, ...more]);
    case "unique":
      return pure(
        call("unique", list, site, ...(isCompound(item) ? [jsonWriter(unit, item)] : [])),
        [list],
      );
    default:
      return null;
  }
}

function compileOnList(body: Body, name: string, item: Ty, args: [Code, ...Code[]]): Code | null {
  const { site, unit } = body;
  const [list, sought = list] = args;
  switch (name) {
    case "len":
      return pure(`${operand(list)}.length`, args);
    case "any":
      return pure(`${operand(list)}.includes(true)`, args);
    case "all":
      return pure(`!${operand(list)}.includes(false)`, args, PREFIXED);
    case "count":
      return pure(call("count", list, sought, site, ...comparerIfNeeded(unit, item)), args);
    case "index":
      if (isCompound(item))
        return pure(call("find", list, sought, site, comparer(unit, item)), args);
      return pure(`${operand(list)}.indexOf(${sought.text})`, args);
    default: {
      const selection = compileSelection(body, name, item, args);
      return selection && sharing(selection, item, list.shares);
    }
  }
}

export function compileBuiltin(body: Body, expr: ExprOf<"builtin">): Code {
  const { name } = expr;
  const { site } = body;
  const [subject] = expr.args as [Expr];
  if (subject.kind === "comprehension" && isFold(name))
    return compileComprehension(body, subject, name);
  const bounds = rangeBounds(body, expr);
  if (bounds) return risky(call("range", bounds.start, bounds.end, site));
  const args = expr.args.map((arg) => compile(body, arg)) as [Code, ...Code[]];
  const [first] = args;
  if (/^(arg)?(min|max)$/.test(name)) return compileExtreme(body, name, args);
  const unfailing = UNFAILING.get(name);
  if (unfailing) return pure(call(unfailing, ...args), args);
  if (expr.type === REAL) return risky(call("finite", call(`Math.${name}`, ...args), site));
  if (name === "int")
    return subject.type.kind === "bool" ? pure(`(${operand(first)} ? 1 : 0)`, args) : first;
  if (name === "text") return pure(shown(body.unit, first.text, subject.type, site), args);
  if (name === "repeat")
    return sharing(risky(call("repeat", ...args, site)), subject.type, first.shares ?? []);
  const onList = subject.type.kind === "list" && compileOnList(body, name, subject.type.item, args);
  return onList || risky(call(CHECKED.get(name) as string, ...args, site));
}
