/** Fits the arguments of a built-in to its signature. */

import { BUILTINS, isBuiltin, type Pattern, type Signature } from "../builtins.ts";
import type { Expr, Ty } from "../model.ts";
import { BOOL, INT, REAL, TEXT, UNDECIDED } from "../types.ts";
import { itemType, listType } from "./expressions.ts";
import type { Scope } from "./scope.ts";

const FIXED: Partial<Record<Pattern, Ty>> = { int: INT, bool: BOOL, text: TEXT, real: REAL };

/** What each of these takes besides an int. */
const OR_INT: Partial<Record<Pattern, Ty["kind"][]>> = {
  number: ["real"],
  ordered: ["row", "undecided"],
  countable: ["bool", "row"],
  showable: ["bool", "row", "text"],
};

function itemOf(pattern: Pattern): Pattern {
  return pattern.replace(/[[\]]/g, "") as Pattern;
}

/** The types that the arguments must fit, and the result's. */
function resolve(scope: Scope, signature: Signature, args: Expr[]): [args: Ty[], result: Ty] {
  const extra = signature.repeats ? args.slice(signature.args.length) : [];
  const patterns = [...signature.args, ...extra.map(() => signature.args.at(-1) as Pattern)];
  const found = patterns.map((pattern, i) => {
    const arg = args[i];
    if (!arg) return UNDECIDED;
    return pattern === itemOf(pattern) ? arg.type : itemType(scope, arg);
  });
  const foundAs = (item: Pattern) =>
    found.filter((_, i) => itemOf(patterns[i] as Pattern) === item);
  const typeOf = (pattern: Pattern, candidates: Ty[]): Ty => {
    const item = itemOf(pattern);
    if (item !== pattern) return listType(scope, typeOf(item, candidates));
    if (item === "T") return foundAs(item).reduce((a, b) => scope.common(a, b));
    return FIXED[item] ?? candidates.find(({ kind }) => OR_INT[item]?.includes(kind)) ?? INT;
  };
  return [
    patterns.map((pattern, i) => typeOf(pattern, found.slice(i, i + 1))),
    typeOf(signature.returns, found),
  ];
}

export function fitArguments(scope: Scope, name: string, args: Expr[], types: Ty[]): Expr[] {
  if (args.length !== types.length) {
    scope.fail(`${name} takes ${types.length} argument${types.length === 1 ? "" : "s"}`);
  }
  return args.map((arg, i) => scope.fit(arg, types[i] as Ty));
}

export function checkBuiltin(scope: Scope, name: string, args: Expr[]): Expr {
  if (!isBuiltin(name)) scope.fail(`unknown function ${name}`);
  const usable = BUILTINS[name].filter(({ returns }) => returns !== "real" || scope.allowed.reals);
  const signature =
    usable.find((one) => one.args.length >= args.length) ??
    usable.at(-1) ??
    scope.fail(`unknown function ${name}`);
  const [types, type] = resolve(scope, signature, args);
  return { kind: "builtin", name, args: fitArguments(scope, name, args, types), type };
}
