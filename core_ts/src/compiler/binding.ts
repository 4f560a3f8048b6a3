/** Writes the constructor, which computes all constants, and the methods that start or copy a run. */

import type { Column, Constant, Model, Variable } from "../front/model.ts";
import { isCompound } from "../front/types.ts";
import { call, listed, quote } from "./code.ts";
import { columnSlot, isInline, isStaticCell, isStaticColumn } from "./constants.ts";
import {
  compileBlank,
  compileData,
  compileFormula,
  constantCode,
  held,
  own,
} from "./expressions.ts";
import { isNoted, valueColumns } from "./meta.ts";
import { type Body, typeText, type Unit, variableSlot } from "./unit.ts";
import { copy } from "./values.ts";

function allVariables(model: Model): Variable[] {
  return [...model.variables, ...model.migrations.flatMap(({ old }) => old)];
}

/** Names the field of each start value and default that is not written in place. */
export function nameConstants(unit: Unit): void {
  const name = (constant: Constant, slot: string) => {
    if (isInline(constant)) return;
    unit.slots.set(constant, slot);
    unit.fields.set(slot, typeText(constant.type));
  };
  for (const variable of allVariables(unit.model))
    name(variable.start, `start${variableSlot(variable)}`);
  for (const record of unit.model.records) {
    for (const field of record.fields.values())
      name(field.start, `default$${record.name}$${field.name}`);
  }
  const { players, search, metrics } = unit.model;
  if (players) name(players.count, "seats$");
  if (search.depth) name(search.depth, "depth$");
  for (const metric of metrics) if (metric.range) name(metric.range, `range$${metric.name}`);
}

function setField(body: Body, slot: string, type: string, value: string): void {
  body.unit.fields.set(slot, type);
  body.line(`this.${slot} = ${value};`);
}

/** Writes a column's plain cells, and notes where each of the others belongs. */
function writeColumn(body: Body, column: Column, places: Map<Constant, string[]>): void {
  const { unit } = body;
  const slot = columnSlot(column);
  const type = `${typeText(column.type)}[]`;
  const gap = isCompound(column.type)
    ? `null${unit.ts("!")}`
    : compileBlank(body, column.type).text;
  const cells = column.cells.map((cell, row) => {
    if (isStaticCell(column, cell)) return compileData(body, cell.value.expr).text;
    if (!places.has(cell)) places.set(cell, []);
    places.get(cell)?.push(`this.${slot}[${row}]`);
    return gap;
  });
  const list = `[${cells.join(", ")}]`;
  if (isStaticColumn(column))
    unit.declarations.push(`const ${slot}${unit.annotation(type)} = ${list};`);
  else setField(body, slot, type, list);
}

function writeConstants(body: Body): void {
  const { model, slots } = body.unit;
  const places = new Map([...slots].map(([constant, slot]) => [constant, [`this.${slot}`]]));
  const columns = model.tables.flatMap(valueColumns);
  for (const column of columns) writeColumn(body, column, places);
  // A default that no row takes is computed all the same, for its faults.
  for (const { fallback } of columns) {
    if (fallback && !isInline(fallback) && !places.has(fallback)) places.set(fallback, []);
  }
  for (const constant of model.constants) {
    const targets = places.get(constant);
    if (!targets) continue;
    let code = held(body, compileFormula(body, constant.value), constant.type);
    if (targets.length !== 1) code = body.keep(code, constant.type);
    for (const target of targets) body.line(`${target} = ${code.text};`);
  }
}

function writeStartValues(body: Body, variables: Variable[]): void {
  for (const variable of variables) {
    const { start, type } = variable;
    body.at = start.value.at;
    setField(
      body,
      variableSlot(variable),
      typeText(type),
      own(body, constantCode(body, start), type).text,
    );
  }
}

/** A constant is computed by the first machine of a set of params, and shared by its siblings. */
function writeConstantFields(body: Body): void {
  const { unit } = body;
  const computed = unit.model.tables.flatMap(valueColumns).filter((one) => !isStaticColumn(one));
  const slots = [...computed.map(columnSlot), ...unit.slots.values()];
  for (const slot of slots)
    body.line(`this.${slot} = $origin ? $origin.${slot} : null${unit.ts("!")};`);
  body.block("if (!$origin)", () => writeConstants(body));
}

/** Every field is set here, always in one order, so that the engine gives each a fixed place. */
function writeConstructor(body: Body): void {
  const { unit } = body;
  const { model } = unit;
  const streams = model.streams.map((name) => call("new Stream", quote(name)));
  const longest = model.verbs.reduce((most, { args }) => Math.max(most, args.length), 0);
  body.line(`super($spec, $params, [${listed(streams)}], [0${", 0".repeat(longest)}]);`);
  setField(body, "origin", "Rules", "$origin ?? this");
  for (const { name, value } of model.params) {
    const convert = typeof value === "number" ? "Number" : "Boolean";
    setField(body, `$${name}`, typeof value, `${convert}($params.${name})`);
  }
  for (const [i, name] of model.streams.entries())
    setField(body, `$${name}`, "Stream", `this.streams[${i}]${unit.ts("!")}`);
  for (const slot of unit.fields.keys())
    if (slot.startsWith("memo$")) body.line(`this.${slot} = $origin?.${slot};`);
  writeConstantFields(body);
  if (model.players) body.line(`this.seats = ${constantCode(body, model.players.count).text};`);
  for (const variable of allVariables(model))
    body.line(`this.${variableSlot(variable)} = ${constantCode(body, variable.start).text};`);
  for (const { name, value } of model.invariants.filter(isNoted)) {
    const { type } = value.expr;
    const blank = isCompound(type)
      ? `null${unit.ts("!")}`
      : compileBlank(body, type).text + unit.ts(type.undecided ? " as never" : "");
    setField(body, `noted$${name}`, typeText(type), blank);
  }
}

function writeCopying(body: Body): void {
  const { unit } = body;
  for (const variable of unit.model.variables) {
    const slot = variableSlot(variable);
    const site = unit.site(variable.start.value.at);
    body.line(`this.${slot} = ${copy(unit, `$other.${slot}`, variable.type, site)};`);
  }
  // A noted value is only ever replaced whole, so it can be shared.
  for (const { name } of unit.model.invariants.filter(isNoted))
    body.line(`this.noted$${name} = $other.noted$${name};`);
}

export function compileBinding(unit: Unit): void {
  unit.method({ name: "restart", overrides: true }, (body) =>
    writeStartValues(body, allVariables(unit.model)),
  );
  unit.method({ name: "copyState", args: [["$other", "this"]], overrides: true }, writeCopying);
  unit.method({ name: "sibling", returns: "Rules", overrides: true }, (body) =>
    body.line("return new Rules(this.spec, this.params, this.origin);"),
  );
  const args: [string, string][] = [
    ["$spec", "Spec"],
    ["$params", "Params"],
    ["$origin", "Rules | null"],
  ];
  unit.method({ name: "constructor", args }, writeConstructor);
  unit.methods.unshift(unit.methods.pop() as string);
}
