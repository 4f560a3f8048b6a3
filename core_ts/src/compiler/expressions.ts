/** Compiles expressions. Values are read in place, and copied only where they are stored. */

import type { Constant, Expr, ExprOf, RecordDef, Ty } from "../front/model.ts";
import { isCompound, TEXT } from "../front/types.ts";
import { unhandled } from "../front/walk.ts";
import { MAX_LENGTH } from "../runtime/lists.ts";
import { compileBuiltin } from "./builtins.ts";
import { compileBag, compileCall, compileDraw, compileMethod } from "./calls.ts";
import {
  type Code,
  call,
  listed,
  operand,
  PREFIXED,
  pure,
  quote,
  type Root,
  risky,
  SUMMED,
  sharedBy,
} from "./code.ts";
import { cellsOf, isInline, isStatic, omittedFields } from "./constants.ts";
import { compileComprehension } from "./loops.ts";
import {
  compileArithmetic,
  compileComparison,
  compileConditional,
  compileLogic,
} from "./operators.ts";
import { type Body, localName, typeText, variableSlot } from "./unit.ts";
import { allRows, copy, meterRecord, rowIds } from "./values.ts";

/** The same code, where a value of this type shares these roots. */
export function sharing(code: Code, type: Ty, shares: Root[] | null): Code {
  return isCompound(type) ? { ...code, shares } : code;
}

export function own(body: Body, code: Code, type: Ty): Code {
  if (code.shares === null) return code;
  return pure(copy(body.unit, operand(code), type, body.site), [code]);
}

/** Compiles a value that is about to be stored. */
export function owned(body: Body, expr: Expr): Code {
  return isStatic(expr) ? compileData(body, expr) : own(body, compile(body, expr), expr.type);
}

/** Has the meter count a value that goes into a list or map. */
export function held(body: Body, code: Code, type: Ty): Code {
  if (!isCompound(type) && (type !== TEXT || code.quiet)) return code;
  return { ...pure(call("hold", code, body.site), [code]), shares: code.shares };
}

export function isPath(expr: Expr): boolean {
  if (expr.kind === "field" || expr.kind === "index") return isPath(expr.target);
  return expr.kind === "local" || expr.kind === "variable" || expr.kind === "cell";
}

/** Compiles an item of a new list. One that is only pointed to takes no room. */
export function compileItem(body: Body, item: Expr): Code {
  if (isStatic(item)) return held(body, compileData(body, item), item.type);
  return isPath(item) ? compile(body, item) : held(body, compile(body, item), item.type);
}

export function constantCode(body: Body, constant: Constant): Code {
  if (isInline(constant)) return compileData(body, constant.value.expr);
  return sharing(pure(`this.${body.unit.slots.get(constant)}`), constant.type, []);
}

function compileLiteral(body: Body, { value, type }: ExprOf<"literal">): Code {
  if (type.kind === "row") {
    return pure(
      `${value}${body.unit.ts(` /* ${type.name}.${type.table.rows[value as number]} */`)}`,
      [],
      body.unit.typed ? PREFIXED : undefined,
    );
  }
  if (typeof value === "string") return pure(body.unit.literal(value));
  return pure(String(value), [], PREFIXED);
}

function listText(body: Body, items: Code[], type: Ty): string {
  return items.length === 0 && body.unit.typed ? `([] as ${typeText(type)})` : `[${listed(items)}]`;
}

/** A method that makes a record of all its defaults. */
export function blankMaker(body: Body, record: RecordDef): string {
  const { unit } = body;
  const name = `blank$${record.name}`;
  unit.once(
    name,
    () => name,
    () => {
      unit.method({ name, args: [["$site", "number"]], returns: record.type }, (inner) => {
        const fields = [...record.fields.values()].map(({ name, type, start }) => {
          const { text, shares } = constantCode(inner, start);
          return `${name}: ${shares ? copy(unit, text, type, "$site") : text}`;
        });
        for (const line of meterRecord(record.type, "reserve")) inner.line(line);
        inner.line(`return { ${fields.join(", ")} };`);
      });
      return "";
    },
  );
  return `this.${name}`;
}

export function compileBlank(body: Body, type: Ty): Code {
  switch (type.kind) {
    case "record":
      return pure(call(blankMaker(body, type.record), body.site));
    case "map":
      return pure(
        `${allRows(body.unit, type.table)}.map(() => ${held(body, compileBlank(body, type.item), type.item).text})`,
      );
    case "list":
      return pure(listText(body, [], type));
    default:
      return pure(type.kind === "text" ? '""' : type.kind === "bool" ? "false" : "0");
  }
}

/** Fields stand in the order declared, so that all records of a type look alike to the engine. */
function compileRecord(
  body: Body,
  expr: ExprOf<"record">,
  field: (body: Body, value: Expr) => Code,
): Code {
  const declared = [...expr.record.fields.values()];
  const values = new Map(expr.fields.map((given) => [given.field, field(body, given.value)]));
  const loud = [...values].filter(([, { quiet }]) => !quiet);
  const inOrder = declared
    .filter((one) => values.get(one)?.quiet === false)
    .every((one, i) => one === loud[i]?.[0]);
  const early: string[] = [];
  for (const [one, code] of inOrder ? [] : loud) {
    const name = body.temporary(one.type);
    early.push(`${name} = ${code.text}`);
    values.set(one, { ...code, text: name });
  }
  for (const one of omittedFields(expr)) values.set(one, constantCode(body, one.start));
  const members = declared.map((one) => `${one.name}: ${values.get(one)?.text}`);
  const parts = [...values.values()];
  return {
    ...pure(`(${listed([...early, `{ ${members.join(", ")} }`])})`, parts),
    shares: sharedBy(parts),
  };
}

/** Compiles an expression that `isStatic` into a literal. */
export function compileData(body: Body, expr: Expr): Code {
  if (expr.kind === "record") return compileRecord(body, expr, compileData);
  if (expr.kind !== "list") return compile(body, expr);
  return pure(
    listText(
      body,
      expr.items.map((item) => compileData(body, item)),
      expr.type,
    ),
  );
}

function compileList(body: Body, expr: ExprOf<"list">): Code {
  const { unit } = body;
  if (expr.items.length > 0 && isStatic(expr)) {
    const data = `${unit.annotation(expr.type)} = ${compileData(body, expr).text};`;
    const name = unit.once(
      data,
      () => unit.numbered("data"),
      (name) => `const ${name}${data}`,
    );
    return { ...pure(name), shares: [] };
  }
  const items = expr.items.map((item) => compileItem(body, item));
  const text = listText(body, items, expr.type);
  if (items.length > MAX_LENGTH && expr.type.kind === "list")
    return risky(`(${text}, fault("limit", ${body.site}))`);
  return { ...pure(text, items), shares: sharedBy(items) };
}

function compileIndex(body: Body, expr: ExprOf<"index">): Code {
  const target = compile(body, expr.target);
  const index = compile(body, expr.index);
  const text = `${operand(target)}[${index.text}]`;
  const isMap = expr.target.type.kind === "map";
  const item = isMap
    ? pure(text + body.unit.ts("!"), [target, index])
    : risky(`(${text} ?? missing(${body.site}))`);
  return sharing(item, expr.type, target.shares);
}

function compileLookUp(body: Body, list: string, rowExpr: Expr, type: Ty): Code {
  const row = compile(body, rowExpr);
  return sharing(pure(`${list}[${row.text}]${body.unit.ts("!")}`, [row]), type, []);
}

function compileLocated(body: Body, expr: ExprOf<"located">): Code {
  const outer = body.at;
  body.at = expr.at;
  const code = compile(body, expr.operand);
  body.at = outer;
  return code;
}

function compileDecided(body: Body, expr: Expr & { operand: Expr }): Code {
  const code = compile(body, expr.operand);
  const text = body.unit.typed ? `(${operand(code)} as ${typeText(expr.type)})` : operand(code);
  return { ...pure(text, [code]), shares: code.shares };
}

export function compile(body: Body, expr: Expr): Code {
  body.depth++;
  const code = compileKind(body, expr);
  body.depth--;
  return code;
}

function compileKind(body: Body, expr: Expr): Code {
  const { unit } = body;
  switch (expr.kind) {
    case "literal":
      return isStatic(expr)
        ? compileLiteral(body, expr)
        : risky(`fitText(${quote(expr.value)}, ${body.site})`);
    case "local":
      body.read.add(expr.local);
      return sharing(
        pure(localName(expr.local)),
        expr.type,
        body.sharing.get(expr.local) ?? [expr.local],
      );
    case "variable":
      return sharing(pure(`this.${variableSlot(expr.variable)}`), expr.type, [expr.variable]);
    case "param":
      return pure(`this.$${expr.name}`);
    case "status":
      if (expr.name === "mover") return risky("this.mover()");
      return sharing(pure(`this.${expr.name}`), expr.type, []);
    case "asking":
      return pure(`this.asking(${expr.question?.position ?? ""})`);
    case "asked": {
      const value = call("this.askedValue", expr.question.position, expr.value, body.site);
      return sharing(risky(`(${value}${unit.ts(` as ${typeText(expr.type)}`)})`), expr.type, []);
    }
    case "rows":
      return { ...pure(allRows(unit, expr.table)), shares: [] };
    case "rowId":
      return compileLookUp(body, rowIds(unit, expr.table), expr.row, expr.type);
    case "cell":
      return compileLookUp(body, cellsOf(expr.column), expr.row, expr.type);
    case "field": {
      const target = compile(body, expr.target);
      return sharing(pure(`${operand(target)}.${expr.name}`, [target]), expr.type, target.shares);
    }
    case "index":
      return compileIndex(body, expr);
    case "list":
      return compileList(body, expr);
    case "record":
      return compileRecord(body, expr, (body, value) =>
        (isStatic(value) ? compileData : compile)(body, value),
      );
    case "blank":
      return compileBlank(body, expr.type);
    case "comprehension":
      return compileComprehension(body, expr);
    case "not":
    case "negate": {
      const code = compile(body, expr.operand);
      if (expr.kind === "not") return pure(`!${operand(code, PREFIXED)}`, [code], PREFIXED);
      return pure(`0 - ${operand(code, PREFIXED)}`, [code], SUMMED);
    }
    case "decided":
      return compileDecided(body, expr);
    case "located":
      return compileLocated(body, expr);
    case "arithmetic":
      return compileArithmetic(body, expr);
    case "comparison":
      return compileComparison(body, expr);
    case "logic":
      return compileLogic(body, expr);
    case "conditional":
      return compileConditional(body, expr);
    case "builtin":
      return compileBuiltin(body, expr);
    case "call":
      return compileCall(body, expr);
    case "draw":
      return compileDraw(body, expr);
    case "bag":
      return compileBag(body, expr);
    case "method":
      return compileMethod(body, expr);
    case "legal":
      return risky(
        `this.can$${expr.action.verb.name}(${listed(expr.action.args.map((arg) => compile(body, arg)))})`,
      );
    default:
      return unhandled(expr);
  }
}

/** Compiles an expression that stands by itself in the spec. */
export function compileFormula(body: Body, { at, expr }: { at: string; expr: Expr }): Code {
  body.at = at;
  return compile(body, expr);
}
