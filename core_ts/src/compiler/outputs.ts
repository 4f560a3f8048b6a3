/** Compiles the methods that read a game: digest, state, events, metrics and single values. */

import { isBySeat } from "../front/check/metrics.ts";
import type { EventDef, Metric } from "../front/model.ts";
import { call, OR, operand, quote } from "./code.ts";
import { cellsOf } from "./constants.ts";
import { blankMaker, compileFormula, constantCode } from "./expressions.ts";
import { routinesOf, valueColumns, visibleDerived } from "./meta.ts";
import { EACH_SEAT } from "./players.ts";
import { compileTemplate } from "./showing.ts";
import { unpackEvent } from "./step.ts";
import {
  type Body,
  localName,
  routineName,
  type Signature,
  type Unit,
  variableSlot,
} from "./unit.ts";
import { allRows, json, objectJson } from "./values.ts";

export type Case = [label: string | number, result: (body: Body) => string];

/** Overrides a method of Machine with one that returns a result for each value of `subject`. */
export function switchMethod(
  unit: Unit,
  signature: Signature,
  subject: string,
  cases: Case[],
  otherwise = "null",
): void {
  unit.method({ ...signature, overrides: true }, (body) => {
    body.block(`switch (${subject})`, () => {
      for (const [label, result] of cases)
        body.block(`case ${quote(label)}:`, () => body.line(`return ${result(body)};`));
    });
    body.line(`return ${otherwise};`);
  });
}

function eventMethod(
  unit: Unit,
  name: string,
  returns: string,
  result: (event: EventDef) => Case[1] | null,
): void {
  const cases = unit.model.events.flatMap((event): Case[] => {
    const write = result(event);
    if (!write) return [];
    const unpacking = (body: Body) => {
      unpackEvent(body, event);
      return write(body);
    };
    return [[event.position, unpacking]];
  });
  switchMethod(
    unit,
    { name, args: [["$emitted", "Emitted"]], returns },
    "$emitted.event",
    cases,
    returns === "string" ? '""' : "null",
  );
}

function compileEvents(unit: Unit): void {
  eventMethod(unit, "eventJson", "string", ({ name, args }) => () => {
    const pieces = args.map(
      (arg) => `,${json(unit, localName(arg), arg.type, unit.site(`/feedback/${name}`))}`,
    );
    return `\`["${name}"${pieces.join("")}]\``;
  });
  eventMethod(
    unit,
    "feedbackText",
    "string | null",
    ({ text }) => text && ((body) => compileTemplate(body, text)),
  );
  eventMethod(
    unit,
    "feedbackSize",
    "number | null",
    ({ size }) => size && ((body) => compileFormula(body, size).text),
  );
  if (!unit.model.players) return;
  eventMethod(
    unit,
    "feedbackSeen",
    "boolean | null",
    ({ seen }) =>
      (body) =>
        seen ? compileFormula(body, seen).text : "true",
  );
}

function writeMetric(body: Body, metric: Metric): void {
  const { item, range, value, when } = metric;
  if (item) {
    const rows = item.type.kind === "row" ? allRows(body.unit, item.type.table) : "";
    body.open(`for (const ${localName(item)} of ${range ? constantCode(body, range).text : rows})`);
    body.declare(item);
  }
  const test = when && operand(compileFormula(body, when), OR);
  const code = compileFormula(body, value);
  const number =
    value.expr.type.kind === "bool" ? `(${operand(code, OR)} ? 1 : 0)` : operand(code, OR);
  const store = `$values[$next++] = ${test ? `${test} ? ${number} : null` : number};`;
  body.line(isBySeat(metric) ? `${EACH_SEAT} ${store}` : store);
  if (item) body.close();
}

function writeMetrics(body: Body): void {
  const { metrics, players } = body.unit.model;
  body.line("let $next = 0;");
  for (const metric of metrics) writeMetric(body, metric);
  if (!players) return;
  body.line(`${EACH_SEAT} $values[$next++] = this.winners.includes(this.me) ? 1 : 0;`);
  body.line(`${EACH_SEAT} $values[$next++] = this.score();`);
}

function compileReadouts(unit: Unit): void {
  const { model } = unit;
  const byName = (name: string, returns: string): Signature => ({
    name,
    args: [["$name", "string"]],
    returns,
  });
  const derived = visibleDerived(model).map(
    (one): Case => [one.name, () => `this.${routineName(one)}()`],
  );
  const bounds = model.variables.flatMap((variable) =>
    (["min", "max"] as const).flatMap((side): Case[] => {
      const bound = variable[side];
      return bound
        ? [[`${variable.name}.${side}`, (body) => compileFormula(body, bound).text]]
        : [];
    }),
  );
  const ranges = model.metrics.flatMap(({ name, range }): Case[] =>
    range ? [[`/metrics/${name}`, (body) => constantCode(body, range).text]] : [],
  );
  switchMethod(unit, byName("readout", "unknown"), "$name", [...derived, ...bounds, ...ranges]);
  const columns = model.tables
    .flatMap(valueColumns)
    .map((column): Case => [`${column.table.name}.${column.name}`, () => cellsOf(column)]);
  switchMethod(unit, byName("cells", "unknown[]"), "$name", columns, "[]");
  const records = model.records.map(
    (record): Case => [
      record.name,
      (body) => call(blankMaker(body, record), unit.site(`/records/${record.name}`)),
    ],
  );
  switchMethod(unit, byName("blankRecord", "unknown"), "$name", records);
  const formulas = routinesOf(model, "perceived").map(
    (one, i): Case => [i, () => `orNull(() => this.${routineName(one)}() + 0)`],
  );
  switchMethod(
    unit,
    { name: "perceive", args: [["$formula", "number"]], returns: "number | null" },
    "$formula",
    formulas,
  );
}

export function compileOutputs(unit: Unit): void {
  const { digest, variables } = unit.model;
  unit.method({ name: "digestJson", returns: "string", overrides: true }, (body) => {
    const members = digest.map(([name, formula]): [string, string] => [
      name,
      json(unit, compileFormula(body, formula).text, formula.expr.type, body.site),
    ]);
    body.line(`return ${objectJson(members)};`);
  });
  unit.method({ name: "stateJson", returns: "string", overrides: true }, (body) => {
    const members = variables.map((one): [string, string] => [
      one.name,
      json(unit, `this.${variableSlot(one)}`, one.type, unit.site(one.start.value.at)),
    ]);
    body.line(`return ${objectJson(members)};`);
  });
  unit.method(
    { name: "fillMetrics", args: [["$values", "(number | null)[]"]], overrides: true },
    writeMetrics,
  );
  compileEvents(unit);
  compileReadouts(unit);
}
