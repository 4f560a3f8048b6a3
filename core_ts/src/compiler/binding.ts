/** Writes the constructor, which computes all constants, and the method that starts a run. */

import type { Column, Constant, Model, Variable } from "../front/model.ts";
import { isCompound } from "../front/types.ts";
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

/** Every field is set here, always in one order, so that the engine gives each a fixed place. */
export function compileBinding(unit: Unit): void {
  const { model } = unit;
  unit.method({ name: "restart", overrides: true }, (body) =>
    writeStartValues(body, allVariables(model)),
  );
  const args: [string, string][] = [
    ["$spec", "Spec"],
    ["$params", "Params"],
  ];
  unit.method({ name: "constructor", args }, (body) => {
    body.line("super($spec, $params);");
    for (const { name, value } of model.params) {
      setField(
        body,
        `$${name}`,
        typeof value,
        `${typeof value === "number" ? "Number" : "Boolean"}($params.${name})`,
      );
    }
    for (const [i, name] of model.streams.entries())
      setField(body, `$${name}`, "Stream", `this.streams[${i}]${unit.ts("!")}`);
    for (const slot of unit.fields.keys())
      if (slot.startsWith("memo$")) body.line(`this.${slot} = undefined;`);
    writeConstants(body);
    for (const variable of allVariables(model))
      body.line(`this.${variableSlot(variable)} = ${constantCode(body, variable.start).text};`);
    for (const { name, value } of model.invariants.filter(isNoted)) {
      const { type } = value.expr;
      setField(
        body,
        `noted$${name}`,
        typeText(type),
        isCompound(type)
          ? `null${unit.ts("!")}`
          : compileBlank(body, type).text + unit.ts(type.undecided ? " as never" : ""),
      );
    }
  });
  unit.methods.unshift(unit.methods.pop() as string);
}
