/** Compiles a model into a subclass of Machine, and the Spec that makes it. */

import type { Model } from "../front/model.ts";
import * as runtime from "../runtime/index.ts";
import { compileBinding, nameConstants } from "./binding.ts";
import { quote } from "./code.ts";
import { describe } from "./meta.ts";
import { compileOutputs } from "./outputs.ts";
import { compilePlayers, compileSearch } from "./players.ts";
import { compileQuestions } from "./questions.ts";
import { compileRoutine } from "./routines.ts";
import { compileMigrations, compileScenarios } from "./scripts.ts";
import { compileView } from "./showing.ts";
import { compileStep } from "./step.ts";
import { type CompileOptions, Unit } from "./unit.ts";
import { compilePolicies, compileVerbs } from "./verbs.ts";

function compileUnit(model: Model, options: CompileOptions): Unit {
  const unit = new Unit(model, options);
  nameConstants(unit);
  for (const routine of model.routines) compileRoutine(unit, routine);
  compileVerbs(unit);
  compileQuestions(unit);
  compileStep(unit);
  compilePlayers(unit);
  compilePolicies(unit);
  compileSearch(unit);
  compileOutputs(unit);
  compileMigrations(unit);
  if (!unit.typed) compileScenarios(unit);
  if (!unit.typed && model.view) compileView(unit, model.view);
  compileBinding(unit);
  return unit;
}

/** Typed source gives each item of a list a line. */
function dataText(unit: Unit, value: unknown, indent: string): string {
  if (!unit.typed || !Array.isArray(value) || value.length === 0) return quote(value);
  return `[\n${value.map((item) => `${indent}  ${quote(item)},\n`).join("")}${indent}]`;
}

function specText(unit: Unit): string {
  const { model, typed } = unit;
  const meta = Object.entries({ ...describe(model), ...(typed && { hasView: false }) });
  const scenarios = typed
    ? []
    : model.scenarios.map(({ id, seed, params }) => ({ id, seed, params }));
  const targets = typed ? [] : model.targets.map(({ id, from, params }) => ({ id, from, params }));
  return [
    `const compiled${unit.annotation("Spec")} = {`,
    "  meta: {",
    ...meta.map(([key, value]) => `    ${key}: ${dataText(unit, value, "    ")},`),
    "  },",
    `  pointers: ${dataText(unit, [...unit.pointers.keys()], "  ")},`,
    `  scenarios: ${quote(scenarios)},`,
    `  targets: ${quote(targets)},`,
    "  create: (params) => new Rules(compiled, params, null),",
    "};",
  ].join("\n");
}

/** Declarations that end with `compiled`, the Spec. They need the runtime's names in scope. */
export function compileProgram(model: Model, options: CompileOptions): string {
  const unit = compileUnit(model, options);
  const fields = unit.ts(
    [...unit.fields].map(([slot, type]) => `  declare ${slot}: ${type};\n`).join(""),
  );
  const gap = unit.typed ? "\n\n" : "\n";
  const rules = `class Rules extends Machine {\n${fields}\n${unit.methods.join(gap)}\n}`;
  return [...unit.declarations, rules, specText(unit)].join(gap);
}

/** A JavaScript expression whose value `link` turns into a Spec. It is safe inside HTML. */
export function compileExpression(
  model: Model,
  options: Pick<CompileOptions, "ledger"> = {},
): string {
  const head = `(($runtime) => {\n"use strict";\nconst { ${Object.keys(runtime).join(", ")} } = $runtime;`;
  return `${head}\n${compileProgram(model, options)}\nreturn compiled;\n})`;
}
