/** Checks the view. */

import { SHOWN } from "../effects.ts";
import type { Expr, ViewPart, ViewValue } from "../model.ts";
import type { Entry } from "../read/entry.ts";
import { Fraction } from "../read/json.ts";
import { parseEntry, parseExpression } from "../syntax/parser.ts";
import type { Syntax } from "../syntax/tree.ts";
import { BOOL, INT } from "../types.ts";
import { checkAction } from "./calls.ts";
import { checkExpression, checkLoop } from "./expressions.ts";
import { checkTuning, type Tuning } from "./params.ts";
import type { Names, Scope } from "./scope.ts";
import { checkFormula, checkTemplate, lineOf, optionalFormula } from "./statements.ts";

type Check = (scope: Scope, entry: Entry) => ViewValue;
type Fields = Partial<Record<string, Entry>>;

/** An expression, or the bare name of a perceived value. */
function checkShown(scope: Scope, syntax: Syntax): Expr {
  const isFree = syntax.kind === "name" && !scope.lookUp(syntax.name);
  const routine = isFree ? scope.names.perceived.get(syntax.name) : undefined;
  return routine
    ? { kind: "call", routine, args: [], type: routine.returns }
    : checkExpression(scope, syntax);
}

export function isPerceived(expr: Expr): boolean {
  return expr.kind === "call" && expr.routine.kind === "perceived";
}

const text: Check = (scope, entry) => ({ text: checkTemplate(scope, entry, checkShown) });
const int: Check = (scope, entry) => ({ value: checkFormula(scope, entry, INT) });
const bool: Check = (scope, entry) => ({ value: checkFormula(scope, entry, BOOL) });
const layout: Check = (_, entry) => ({ fixed: entry.oneOf(["row", "column"]) });
const plain: Check = (_, entry) => ({ fixed: entry.text() });

const colour: Check = (_, entry) =>
  /^#[0-9a-fA-F]{6}$/.test(entry.text()) ? { fixed: entry.text() } : entry.fail("expected #rrggbb");

const anyValue: Check = (scope, entry) => ({
  text: { at: entry.at, parts: [checkShown(scope, parseExpression(entry))] },
});

const amount: Check = (scope, entry) => {
  if (entry.value instanceof Fraction) return { fixed: entry.real() };
  const expr = checkShown(scope, parseExpression(entry));
  return { value: { ...lineOf(entry), expr: isPerceived(expr) ? expr : scope.fit(expr, INT) } };
};

const action: Check = (scope, entry) => ({
  action: checkAction(
    scope,
    parseEntry(entry, (parser) => parser.expression()),
  ),
  at: entry.at,
});

/** As one text for the page: `move.from=3 move.to=3`. */
const pick: Check = (scope, entry) => {
  const parts = entry.members("free").flatMap(([key, value], i) => {
    const verb = scope.names.verbs.get(key.split(".")[0] as string);
    const arg = verb?.args.find(({ local }) => key === `${verb.name}.${local.name}`);
    if (!arg) return value.fail(`unknown argument ${key}`);
    return [`${i > 0 ? " " : ""}${key}=`, checkFormula(scope, value, arg.local.type).expr];
  });
  return { text: { at: entry.at, parts } };
};

const TOP = { icon: plain, accent: colour, help: text, won: text, lost: text };
const WIDGET = { label: text, icon: text, tone: text, explain: text, shake: amount, glow: amount };
const COLLECTION = { empty: text, action_label: text, alt_label: text };
const ITEM = {
  label: text,
  icon: text,
  text,
  badge: text,
  value: anyValue,
  tone: text,
  selected: bool,
  covered: bool,
  action,
  alt: action,
  pick,
  explain: text,
  confirm: text,
};

interface Shape {
  values: Record<string, Check>;
  needed?: string[];
  /** Keys that hold structure. */
  others?: string[];
}

const SHAPES: Record<string, Shape> = {
  panel: { values: { text, layout }, others: ["for", "widgets"] },
  stat: { values: { value: anyValue, note: text }, needed: ["value"], others: ["for"] },
  meter: {
    values: { value: int, max: int, min: int, note: text },
    needed: ["value", "max"],
    others: ["for"],
  },
  cards: { values: COLLECTION, needed: ["for", "item"] },
  dice: { values: COLLECTION, needed: ["for", "item"] },
  grid: { values: { ...COLLECTION, columns: int }, needed: ["for", "item", "columns"] },
  actions: { values: {}, others: ["buttons"] },
  log: { values: {} },
};

/** Declares the variables of `loop` in the present scope. */
function checkPart(
  scope: Scope,
  at: string,
  fields: Fields,
  checks: Record<string, Check>,
  loop?: Entry,
): ViewPart {
  scope.at = loop?.at ?? at;
  const checked = loop && {
    ...lineOf(loop),
    ...checkLoop(
      scope,
      parseEntry(loop, (parser) => parser.loop()),
    ),
  };
  const when = optionalFormula(scope, fields.when, BOOL);
  const confirmWhen = optionalFormula(scope, fields.confirm_when, BOOL);
  const values = Object.entries(checks).flatMap(([key, check]) => {
    const entry = fields[key];
    if (!entry) return [];
    scope.at = entry.at;
    return { key, value: check(scope, entry), when: key === "confirm" ? confirmWhen : null };
  });
  return { at, loop: checked ?? null, when, values, widgets: null, items: null };
}

/** A button has its own `for`; any other item is given its widget's. */
function checkItem(scope: Scope, entry: Entry, loop?: Entry): ViewPart {
  const fields: Fields = entry.fields(
    [],
    [...Object.keys(ITEM), "when", "confirm_when", ...(loop ? [] : ["for"])],
  );
  return scope.nested(() => checkPart(scope, entry.at, fields, ITEM, loop ?? fields.for));
}

function checkWidget(scope: Scope, entry: Entry): ViewPart {
  const type = (entry.get("type") ?? entry.fail("type is missing")).oneOf(Object.keys(SHAPES));
  const { values, needed = [], others = [] } = SHAPES[type] as Shape;
  const checks = { type: plain, ...WIDGET, ...values };
  const fields: Fields = entry.fields(needed, [...Object.keys(checks), ...others, "when"]);
  return scope.nested(() => {
    const part = checkPart(scope, entry.at, fields, checks, fields.item ? undefined : fields.for);
    if (fields.widgets)
      part.widgets = fields.widgets.items().map((item) => checkWidget(scope, item));
    if (fields.buttons) part.items = fields.buttons.items().map((item) => checkItem(scope, item));
    if (fields.item) part.items = [checkItem(scope, fields.item, fields.for)];
    return part;
  });
}

export function checkView(names: Names, entry: Entry, tuning: Tuning): ViewPart {
  const scope = names.scope(entry.at, SHOWN, { legal: true });
  const fields = entry.fields(["widgets"], [...Object.keys(TOP), "preset", "presets", "seats"]);
  // The page reads these three from the spec as written.
  checkTuning(tuning, fields.preset);
  for (const offer of fields.presets?.items() ?? []) {
    const { preset, label, text } = offer.fields(["label"], ["preset", "text"]);
    checkTuning(tuning, preset);
    label.text();
    text?.text();
  }
  for (const name of fields.seats?.items() ?? []) name.text();
  const widgets = fields.widgets.items().map((item) => checkWidget(scope, item));
  return { ...checkPart(scope, entry.at, fields, TOP), widgets };
}
