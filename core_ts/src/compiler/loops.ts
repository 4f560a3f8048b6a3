/** Compiles loops. A comprehension becomes a method, which is handed the locals that it reads. */

import type { Expr, ExprOf, Loop } from "../front/model.ts";
import { BOOL, INT, isCompound } from "../front/types.ts";
import { MAX_LENGTH } from "../runtime/lists.ts";
import { rangeBounds } from "./builtins.ts";
import { type Code, call, listed, operand, pure, type Root, risky } from "./code.ts";
import { compile, compileItem, own } from "./expressions.ts";
import { Body, localName } from "./unit.ts";
import { spoils } from "./writes.ts";

/** Whether a range is sure to be short enough, from how it is written. */
function isShortRange(source: Expr): boolean {
  const args = source.kind === "builtin" ? source.args : [];
  const isSmall = (arg: Expr) =>
    arg.kind === "literal" && Number(arg.value) >= 0 && Number(arg.value) <= MAX_LENGTH;
  return args.every((arg) => isSmall(arg) || (arg.kind === "builtin" && arg.name === "len"));
}

function openCount(body: Body, { index, item, source }: Loop, start: Code, end: Code): boolean {
  const name = localName(item);
  const isShort = source.kind === "rows" || isShortRange(source);
  const limit = isShort && /^\d+$/.test(end.text) ? end.text : body.newName();
  const declared = [`${body.declare(item)} = ${start.text}`];
  if (limit !== end.text)
    declared.push(
      `${limit}${body.unit.annotation(INT)} = ${isShort ? end.text : call("rangeEnd", name, end, body.site)}`,
    );
  if (index) declared.push(`${body.declare(index)} = 0`);
  body.open(
    `for (let ${listed(declared)}; ${name} < ${limit}; ${name}++${index ? `, ${localName(index)}++` : ""})`,
  );
  return isShort && start.quiet && end.quiet;
}

/** Opens a loop over a list that is already compiled. */
export function openWalk(body: Body, { index, item, source }: Loop, list: Code): void {
  const items = body.keep(list, source.type).text;
  const position = index ? localName(index) : body.newName();
  body.open(
    `for (let ${index ? body.declare(index) : position} = 0; ${position} < ${items}.length; ${position}++)`,
  );
  body.line(`const ${body.declare(item)} = ${items}[${position}]${body.unit.ts("!")};`);
  body.sharing.set(item, list.shares ?? []);
}

/**
 * Opens a loop, whose body may change `written`. Says whether finding its items is quiet.
 * Neither a range nor a table is made into a list.
 */
export function openLoop(body: Body, loop: Loop, written = new Set<Root>()): boolean {
  const { source } = loop;
  const bounds =
    source.kind === "rows"
      ? { start: pure("0"), end: pure(String(source.table.rows.length)) }
      : rangeBounds(body, source);
  let quiet: boolean;
  if (bounds) quiet = openCount(body, loop, bounds.start, bounds.end);
  else {
    const list = compile(body, source);
    openWalk(body, loop, spoils(written, list.shares) ? own(body, list, source.type) : list);
    quiet = list.quiet;
  }
  body.line(`tick(${body.site});`);
  return quiet;
}

/** How a built-in takes the items of a comprehension one by one, so that no list is made. */
interface Fold {
  start: string;
  /** With `mayStop`, nothing that is skipped could have been noticed. */
  add(item: Code, mayStop: boolean): string;
}

const FOLDS: Record<"len" | "sum" | "any" | "all", Fold> = {
  len: { start: "0", add: (item) => `${item.quiet ? "" : `void ${operand(item)}; `}$result++;` },
  sum: { start: "0", add: (item) => `$result = partial($result + ${operand(item)});` },
  any: {
    start: "false",
    add: (item, mayStop) => `if (${item.text}) ${mayStop ? "return" : "$result ="} true;`,
  },
  all: {
    start: "true",
    add: (item, mayStop) => `if (!${operand(item)}) ${mayStop ? "return" : "$result ="} false;`,
  },
};

export function isFold(name: string): name is keyof typeof FOLDS {
  return Object.hasOwn(FOLDS, name);
}

function writeComprehension(body: Body, expr: ExprOf<"comprehension">, fold: Fold | null): Code {
  const canOverrun = expr.clauses.filter((clause) => "source" in clause).length > 1;
  if (canOverrun) body.line("let $count = 0;");
  let quiet = !canOverrun;
  let opened = 0;
  for (const clause of expr.clauses) {
    if ("source" in clause) {
      quiet = openLoop(body, clause) && quiet;
      opened++;
      continue;
    }
    const test = compile(body, clause.test);
    body.line(`if (!${operand(test)}) continue;`);
    quiet &&= test.quiet;
  }
  const item = fold ? compile(body, expr.item) : compileItem(body, expr.item);
  quiet &&= item.quiet;
  body.line(fold ? fold.add(item, quiet) : `$result.push(${item.text});`);
  if (canOverrun) body.line(`checkLength(++$count, ${body.site});`);
  for (; opened > 0; opened--) body.close();
  return { ...item, quiet };
}

export function compileComprehension(
  outer: Body,
  expr: ExprOf<"comprehension">,
  folded?: keyof typeof FOLDS,
): Code {
  const { unit } = outer;
  const fold = folded ? FOLDS[folded] : null;
  const returns = fold ? (fold.start === "0" ? INT : BOOL) : expr.type;
  const body = new Body(unit, outer);
  body.line(`let $result${unit.annotation(returns)} = ${fold?.start ?? "[]"};`);
  const item = writeComprehension(body, expr, fold);
  body.line(`return ${folded === "sum" ? call("fit", "$result", body.site) : "$result"};`);
  const args = [...body.read].filter((local) => !body.declared.has(local));
  const name = unit.numbered(folded ?? "list");
  unit.methods.push(
    body.asMethod({ name, args, returns, comment: `A comprehension at ${outer.at}` }),
  );
  for (const local of args) outer.read.add(local);
  outer.calls += body.calls;
  const text = `this.${name}(${listed(args.map(localName))})`;
  const shares = !fold && isCompound(expr.item.type) ? item.shares : null;
  return { ...(item.quiet && folded !== "sum" ? pure(text) : risky(text)), shares };
}
