/** The types of the built-in functions. */

import type { Expr } from "../model.ts";
import { BOOL, INT, listOf, REAL, TEXT, type Ty } from "../types.ts";
import { asNumber, itemType, listType } from "./expressions.ts";
import type { Scope } from "./scope.ts";

/** From the arguments as found: the type that each must fit, and the result's. */
type Signature = (args: Expr[], scope: Scope) => [args: Ty[], result: Ty];

const INTS = listOf(INT);

function fixed(args: Ty[], result: Ty): Signature {
  return () => [args, result];
}

function firstOf(args: Expr[], scope: Scope): Expr {
  return args[0] ?? scope.fail("this built-in needs an argument");
}

/** A list of any type, then `more`. */
function onList(more: Ty[], result: (item: Ty) => Ty): Signature {
  return (args, scope) => {
    const item = itemType(scope, firstOf(args, scope));
    return [[listOf(item), ...more], result(item)];
  };
}

function numbers(count: number, always?: Ty): Signature {
  return (args, scope) => {
    const types = Array.from({ length: count }, (_, i) =>
      args[i] ? asNumber(scope, args[i]).type : INT,
    );
    return [types, always ?? (types.includes(REAL) ? REAL : INT)];
  };
}

function converting(kinds: Ty["kind"][], result: Ty): Signature {
  return (args, scope) => {
    const { type } = firstOf(args, scope);
    return [[kinds.includes(type.kind) ? type : INT], result];
  };
}

const extremum: Signature = (args, scope) =>
  args.length < 2 ? [[INTS], INT] : numbers(args.length)(args, scope);

const search: Signature = (args, scope) => {
  const found = itemType(scope, firstOf(args, scope));
  const item = scope.common(found, args[1]?.type ?? found);
  return [[listType(scope, item), item], INT];
};

const SIGNATURES = new Map<string, Signature>(
  Object.entries<Signature>({
    abs: numbers(1),
    sign: fixed([INT], INT),
    clamp: numbers(3),
    min: extremum,
    max: extremum,
    sum: fixed([INTS], INT),
    ceil_div: fixed([INT, INT], INT),
    round_div: fixed([INT, INT], INT),
    scale: fixed([INT, INT, INT], INT),
    compound: fixed([INT, INT, INT, INT], INT),
    pow: fixed([INT, INT], INT),
    isqrt: fixed([INT], INT),
    int: converting(["bool", "row"], INT),
    text: converting(["bool", "row", "text"], TEXT),
    join: fixed([listOf(TEXT), TEXT], TEXT),
    len: onList([], () => INT),
    range: (args) => [args.length < 2 ? [INT] : [INT, INT], INTS],
    repeat: (args, scope) => {
      const { type } = firstOf(args, scope);
      return [[type, INT], listType(scope, type)];
    },
    any: fixed([listOf(BOOL)], BOOL),
    all: fixed([listOf(BOOL)], BOOL),
    count: search,
    index: search,
    first: onList([], (item) => item),
    last: onList([], (item) => item),
    argmin: fixed([INTS], INT),
    argmax: fixed([INTS], INT),
    sorted: (args, scope) => {
      const item = itemType(scope, firstOf(args, scope));
      const list = item.kind === "row" || item.kind === "undecided" ? listOf(item) : INTS;
      return [[list], list];
    },
    sort_by: onList([INTS], listOf),
    reversed: onList([], listOf),
    unique: onList([], listOf),
    slice: onList([INT, INT], listOf),
  }),
);

const REAL_SIGNATURES = new Map<string, Signature>([
  ...["sqrt", "exp", "log", "sin", "cos"].map((name) => [name, numbers(1, REAL)] as const),
  ["pow", numbers(2, REAL)],
]);

export function fitArguments(scope: Scope, name: string, args: Expr[], types: Ty[]): Expr[] {
  if (args.length !== types.length) {
    scope.fail(`${name} takes ${types.length} argument${types.length === 1 ? "" : "s"}`);
  }
  return args.map((arg, i) => scope.fit(arg, types[i] as Ty));
}

export function checkBuiltin(scope: Scope, name: string, args: Expr[]): Expr {
  const real = scope.allowed.reals ? REAL_SIGNATURES.get(name) : undefined;
  const signature = real ?? SIGNATURES.get(name) ?? scope.fail(`unknown function ${name}`);
  const [types, type] = signature(args, scope);
  return { kind: "builtin", name, args: fitArguments(scope, name, args, types), type };
}
