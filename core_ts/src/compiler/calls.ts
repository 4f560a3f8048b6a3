/** Compiles calls of routines, draws and list methods. */

import { DRAWS, DRAWS_FOR_POLICY } from "../front/effects.ts";
import type { Expr, ExprOf, ListTy, Local, Routine, Ty } from "../front/model.ts";
import { isCompound, listOf, TEXT } from "../front/types.ts";
import { isChanging, unhandled } from "../front/walk.ts";
import { type Code, call, listed, operand, pure, risky, sharedBy } from "./code.ts";
import { compile, held, own, owned, sharing } from "./expressions.ts";
import { type Body, routineName, type Summary, type Unit } from "./unit.ts";
import { comparerIfNeeded, copier, isFlat, rowIds } from "./values.ts";
import { spoils } from "./writes.ts";

/** Routines are compiled in dependency order, so each callee's summary is there. */
function summaryOf(unit: Unit, routine: Routine): Summary {
  return unit.summaries.get(routine) as Summary;
}

/** Where an argument changes something, runs them all now, and gives locals in their place. */
export function runFirst(body: Body, args: Expr[]): Expr[] {
  if (!args.some(isChanging)) return args;
  return args.map((arg) => {
    const { type } = arg;
    const name = body.keep(owned(body, arg), type).text;
    const local: Local = { kind: "local", name, type, changeable: false };
    return { kind: "local", local, type };
  });
}

export function compileCall(body: Body, expr: ExprOf<"call">): Code {
  const { routine, type } = expr;
  const args = runFirst(body, expr.args);
  const summary = summaryOf(body.unit, routine);
  const passed = args.map((arg) => {
    const code = compile(body, arg);
    return spoils(new Set(summary.writes), code.shares) ? own(body, code, arg.type) : code;
  });
  body.calls += summary.calls + 1;
  const text = `this.${routineName(routine)}(${listed(passed)})`;
  const shares =
    summary.shares && sharedBy(summary.sharesArguments ? [summary, ...passed] : [summary]);
  return sharing(
    summary.quiet && args === expr.args ? pure(text, passed) : risky(text),
    type,
    shares,
  );
}

function streamText(stream: string): string {
  return stream === "policy" ? "this.policyStream" : `this.$${stream}`;
}

/** The id of the row behind each weight of `weighted([row.weight for row in rows])`. */
function weighedIds({ args: [weights], usage }: ExprOf<"draw">): Expr | null {
  if (weights?.kind !== "comprehension" || usage.effects & (DRAWS | DRAWS_FOR_POLICY)) return null;
  const [loop, ...others] = weights.clauses.filter((clause) => "source" in clause);
  if (loop?.item.type.kind !== "row" || others.length > 0) return null;
  const { type } = loop.item;
  const row: Expr = { kind: "local", local: loop.item, type };
  const item: Expr = { kind: "rowId", row, table: type.table, type: TEXT };
  return { ...weights, item, type: listOf(TEXT) };
}

/** What lets a scenario force a draw by a row's id. */
function idsForScript(body: Body, draw: ExprOf<"draw">): string[] {
  if (draw.type.kind === "row") return [rowIds(body.unit, draw.type.table)];
  const ids = draw.name === "weighted" && !body.unit.typed ? weighedIds(draw) : null;
  return ids ? [`${streamText(draw.stream)}.script ? ${compile(body, ids).text} : undefined`] : [];
}

export function compileDraw(body: Body, draw: ExprOf<"draw">): Code {
  const { stream, name, args, type } = draw;
  const method = `${streamText(stream)}.${name}`;
  if (name === "shuffle") return risky(call(method, owned(body, args[0] as Expr), body.site));
  const passed = args.map((arg) => compile(body, arg));
  const ids = idsForScript(body, draw);
  return sharing(risky(call(method, ...passed, body.site, ...ids)), type, sharedBy(passed));
}

export function compileBag(body: Body, { stream, place, items }: ExprOf<"bag">): Code {
  const deepCopy = isFlat(place.type) ? [] : [copier(body.unit, place.type)];
  const source = compile(body, items);
  return risky(
    call(`${streamText(stream)}.bag`, source, compile(body, place), body.site, ...deepCopy),
  );
}

/** Whether a place lies inside a list or map, where it can be one of very many. */
export function isNested(place: Expr): boolean {
  return place.kind === "index" || (place.kind === "field" && isNested(place.target));
}

/** Adds the items of a list to the list in a place. */
export function compileExtension(body: Body, place: Expr, items: Expr): Code {
  let added = isFlat(place.type) ? compile(body, items) : owned(body, items);
  if (isNested(place)) added = held(body, added, place.type);
  if (!added.quiet) added = body.keep(added, place.type);
  return risky(call("extend", compile(body, place), added, body.site));
}

function compileStored(body: Body, place: Expr, item: Expr): Code {
  if (isNested(place) && !isCompound(item.type)) body.line(`reserve(1, ${body.site});`);
  return held(body, owned(body, item), item.type);
}

/** A list method stands alone, so its arguments can run first in statements of their own. */
export function compileMethod(body: Body, method: ExprOf<"method">): Code {
  const { name, place } = method;
  const args = runFirst(body, method.args);
  if (name === "extend") return compileExtension(body, place, args[0] as Expr);
  const { site, unit } = body;
  const list = compile(body, place);
  const passed = args.map((arg, i) => {
    const isStored = name === "push" || (name === "insert" && i === 1);
    const code = isStored ? compileStored(body, place, arg) : compile(body, arg);
    return code.quiet || (list.quiet && name !== "push") ? code : body.keep(code, arg.type);
  });
  const item: Ty = (place.type as ListTy).item;
  switch (name) {
    case "push":
      return risky(`room(${list.text}, ${site}).push(${listed(passed)})`);
    case "pop":
      return risky(`(${operand(list)}.pop() ?? missing(${site}))`);
    case "clear":
      return risky(
        place.kind === "index" || place.kind === "field"
          ? `${list.text}.length = 0`
          : `${list.text} = []`,
      );
    case "remove":
      return risky(call("remove", list, ...passed, site, ...comparerIfNeeded(unit, item)));
    case "insert":
    case "take":
      return risky(call(name, list, ...passed, site));
    default:
      return unhandled(name);
  }
}
