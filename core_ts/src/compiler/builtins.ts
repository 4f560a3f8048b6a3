/** Compiles the built-in functions. */

import type { Builtin } from "../front/builtins.ts";
import type { Expr, ExprOf, ListTy, Ty } from "../front/model.ts";
import { isCompound, REAL } from "../front/types.ts";
import { type Code, call, listed, operand, PREFIXED, pure, risky } from "./code.ts";
import { compile, sharing } from "./expressions.ts";
import { compileComprehension, isFold } from "./loops.ts";
import type { Body, Unit } from "./unit.ts";
import { comparer, comparerIfNeeded, jsonWriter, shown } from "./values.ts";

/** Engines take only so many arguments in a call. */
const MAX_ARGUMENTS = 1000;

/** A call whose arguments are compiled. */
interface Use {
  unit: Unit;
  site: number;
  args: Code[];
  first: Code;
  /** The type of the first argument, and of its items if it is a list. */
  subject: Ty;
  item: Ty;
  returns: Ty;
}

type Translation = (use: Use) => Code;

/** A runtime function that takes the arguments as they are, and then the site. */
function checked(name: string): Translation {
  return ({ args, site }) => risky(call(name, ...args, site));
}

function unfailing(name: string): Translation {
  return ({ args }) => pure(call(name, ...args), args);
}

function real(name: string): Translation {
  return ({ args, site }) => risky(call("finite", call(`Math.${name}`, ...args), site));
}

function extreme(name: "min" | "max", finder = "extreme"): Translation {
  return ({ args, site }) => {
    if (args.length > 1 && args.length <= MAX_ARGUMENTS)
      return pure(`Math.${name}(${listed(args)})`, args);
    const list = args.length > 1 ? `[${listed(args)}]` : listed(args);
    return risky(call(finder, list, name === "max" ? 1 : -1, site));
  };
}

/** A built-in that gives an item of its list, or a new list of the same items. */
function selection(translate: Translation): Translation {
  return (use) => sharing(translate(use), use.item, use.first.shares);
}

const TRANSLATIONS: Record<Builtin, Translation> = {
  abs: unfailing("Math.abs"),
  sign: unfailing("Math.sign"),
  clamp: unfailing("clamp"),
  min: extreme("min"),
  max: extreme("max"),
  sum: checked("sum"),
  ceil_div: checked("ceilDiv"),
  round_div: checked("roundDiv"),
  scale: checked("scale"),
  compound: checked("compound"),
  pow: (use) => (use.returns === REAL ? real("pow") : checked("power"))(use),
  isqrt: checked("isqrt"),
  sqrt: real("sqrt"),
  exp: real("exp"),
  log: real("log"),
  sin: real("sin"),
  cos: real("cos"),
  int: ({ first, subject }) =>
    subject.kind === "bool" ? pure(`(${operand(first)} ? 1 : 0)`, [first]) : first,
  text: ({ unit, first, subject, site }) => pure(shown(unit, first.text, subject, site), [first]),
  join: checked("join"),
  len: ({ first }) => pure(`${operand(first)}.length`, [first]),
  range: ({ args, site }) => risky(call("range", ...(args.length > 1 ? [] : [0]), ...args, site)),
  repeat: (use) => sharing(checked("repeat")(use), use.subject, use.first.shares ?? []),
  any: ({ first }) => pure(`${operand(first)}.includes(true)`, [first]),
  all: ({ first }) => pure(`!${operand(first)}.includes(false)`, [first], PREFIXED),
  count: ({ unit, args, item, site }) =>
    pure(call("count", ...args, site, ...comparerIfNeeded(unit, item)), args),
  index: ({ unit, args, first, item, site }) =>
    isCompound(item)
      ? pure(call("find", ...args, site, comparer(unit, item)), args)
      : pure(`${operand(first)}.indexOf(${listed(args.slice(1))})`, args),
  first: selection(({ first, site }) => risky(`(${operand(first)}[0] ?? missing(${site}))`)),
  last: selection(checked("last")),
  argmin: extreme("min", "extremeAt"),
  argmax: extreme("max", "extremeAt"),
  sorted: checked("sorted"),
  sort_by: selection(checked("sortBy")),
  reversed: selection(({ first }) => pure(`${operand(first)}.slice().reverse()`, [first])),
  unique: selection(({ unit, first, item, site }) =>
    pure(call("unique", first, site, ...(isCompound(item) ? [jsonWriter(unit, item)] : [])), [
      first,
    ]),
  ),
  slice: selection(unfailing("slice")),
};

/** The start and end of a `range(...)`, which need not be made to be walked or searched. */
export function rangeBounds(body: Body, expr: Expr): { start: Code; end: Code } | null {
  if (expr.kind !== "builtin" || expr.name !== "range") return null;
  const [first, second] = expr.args.map((arg) => compile(body, arg)) as [Code, Code?];
  return second ? { start: first, end: second } : { start: pure("0"), end: first };
}

export function compileBuiltin(body: Body, { name, args, type }: ExprOf<"builtin">): Code {
  const { unit, site } = body;
  const [subject] = args as [Expr];
  if (subject.kind === "comprehension" && isFold(name))
    return compileComprehension(body, subject, name);
  const codes = args.map((arg) => compile(body, arg));
  return TRANSLATIONS[name]({
    unit,
    site,
    args: codes,
    first: codes[0] as Code,
    subject: subject.type,
    item: (subject.type as ListTy).item,
    returns: type,
  });
}
