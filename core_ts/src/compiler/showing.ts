/** Compiles what is only shown: templates, and the view. */

import { isPerceived } from "../front/check/view.ts";
import type { ActionExpr, Expr, Template, ViewPart, ViewValue } from "../front/model.ts";
import { call, operand, quote } from "./code.ts";
import { compile, compileFormula } from "./expressions.ts";
import { openLoop } from "./loops.ts";
import type { Body, Unit } from "./unit.ts";
import { shown } from "./values.ts";

/** About how many words of memory an evaluated widget or item takes. */
const PART_WORDS = 40;

/** What a seat that is not to move is never given. */
const OFFERS = ["action", "alt", "confirm"];

function showHole(body: Body, expr: Expr): string {
  const { text } = compile(body, expr);
  return isPerceived(expr)
    ? `showReal(orNull(() => ${text}))`
    : shown(body.unit, text, expr.type, body.site);
}

export function compileTemplate(body: Body, { at, parts }: Template): string {
  body.at = at;
  return (
    parts
      .map((part) => (typeof part === "string" ? body.unit.literal(part) : showHole(body, part)))
      .join(" + ") || '""'
  );
}

function actionTemplate({ verb, args }: ActionExpr, at: string): Template {
  const parts = args.flatMap((arg, i) => [
    (i > 0 ? ", " : "") + (arg.type.kind === "row" ? `${arg.type.name}.` : ""),
    arg,
  ]);
  return { at, parts: [`${verb.name}(`, ...parts, ")"] };
}

function compileValue(body: Body, value: ViewValue): string {
  if ("fixed" in value) return quote(value.fixed);
  if ("text" in value) return compileTemplate(body, value.text);
  if ("action" in value) return compileTemplate(body, actionTemplate(value.action, value.at));
  const { text } = compileFormula(body, value.value);
  return isPerceived(value.value.expr) ? `orNull(() => ${text})` : text;
}

function writeWidgets(body: Body, widgets: ViewPart[], list: string): void {
  body.line(`${list} = [];`);
  for (const widget of widgets) {
    const made = body.newName();
    body.block(
      `addWidgets(${list}, ${quote(widget.at)}, (${made}) =>`,
      () => writePart(body, widget, made),
      ");",
    );
  }
}

function isActionsType({ key, value }: ViewPart["values"][0]): boolean {
  return key === "type" && "fixed" in value && value.fixed === "actions";
}

/** Adds each showing of a widget or an item to `list`. */
function writePart(body: Body, part: ViewPart, list: string): void {
  const { loop, when, widgets, items } = part;
  const { players } = body.unit.model;
  body.at = loop?.at ?? part.at;
  if (loop) openLoop(body, loop);
  body.open(`if (${when ? compileFormula(body, when).text : "true"})`);
  const name = body.newName();
  body.line(`${call("reserve", PART_WORDS, body.unit.site(part.at))};`);
  body.line(`const ${name} = { at: ${quote(part.at)} };`);
  for (const { key, value, when } of part.values) {
    const turn = players && OFFERS.includes(key) ? "if (!this.onlooking) " : "";
    const test = when ? `if (${operand(compileFormula(body, when))}) ` : "";
    body.line(`${turn}${test}${name}.${key} = ${compileValue(body, value)};`);
  }
  if (widgets) writeWidgets(body, widgets, `${name}.widgets`);
  const isOffer = players && part.values.some(isActionsType);
  if (isOffer) body.open("if (!this.onlooking)");
  if (items) body.line(`${name}.items = [];`);
  for (const item of items ?? []) writePart(body, item, `${name}.items`);
  if (isOffer) body.close(undefined, ` else ${name}.items = [];`);
  body.line(`${list}.push(${name});`);
  body.close();
  if (loop) body.close();
}

export function compileView(unit: Unit, view: ViewPart): void {
  unit.method({ name: "view" }, (body) => {
    body.line("const $view = {};");
    for (const { key, value } of view.values) {
      body.line(`orNull(() => { $view.${key} = ${compileValue(body, value)}; });`);
    }
    writeWidgets(body, view.widgets ?? [], "$view.widgets");
    body.line("return $view;");
  });
}
