/** Compiles the code that tools run on a game: migrations, scenarios, and the ends of targets. */

import { dependencyOrder, type Usage } from "../front/effects.ts";
import type {
  Formula,
  Migration,
  Scenario,
  ScenarioAction,
  ScenarioEvent,
  ScenarioStep,
} from "../front/model.ts";
import type { Line } from "../front/syntax/tree.ts";
import { positionIn } from "../game/values.ts";
import { reject } from "../runtime/errors.ts";
import { listed, quote } from "./code.ts";
import { compile, compileFormula } from "./expressions.ts";
import { policyNames } from "./meta.ts";
import { type Case, switchMethod } from "./outputs.ts";
import { compileBlock, moveParts } from "./statements.ts";
import type { Body, Unit } from "./unit.ts";

/** The state that a migration reads or changes, however deeply. */
function touchedBy({ usage }: Migration): string[] {
  const reached = dependencyOrder(
    [usage],
    (one: Usage) => one.uses.keys(),
    ({ at }) => reject(at, "a cycle"),
  );
  return [...new Set(reached.flatMap((one) => [...one.variables]))];
}

export function compileMigrations(unit: Unit): void {
  const cases = unit.model.migrations.flatMap((migration): Case[] => {
    const { to, body: block } = migration;
    if (!block) return [];
    unit.method({ name: `lift$${to}`, comment: `The migration to version ${to}.` }, (body) =>
      compileBlock(body, block),
    );
    return [
      [to, () => `{ touches: ${quote(touchedBy(migration))}, run: () => this.lift$${to}() }`],
    ];
  });
  if (cases.length > 0)
    switchMethod(
      unit,
      { name: "lift", args: [["$to", "number"]], returns: "Lift | null" },
      "$to",
      cases,
    );
}

function deferred(body: Body, { at, text }: Line, read: () => string): string {
  body.at = at;
  return `{ at: ${quote(at)}, text: ${quote(text)}, read: () => (${read()}) }`;
}

function checks(body: Body, formulas: Formula[]): string {
  return `[${listed(formulas.map((formula) => deferred(body, formula, () => compile(body, formula.expr).text)))}]`;
}

function action(body: Body, one: ScenarioAction): string {
  return deferred(body, one, () => `[${listed(moveParts(body, one))}]`);
}

function patterns(body: Body, events: ScenarioEvent[]): string {
  const pattern = ({ event, args }: ScenarioEvent) =>
    `{ event: ${event.position}${args ? `, args: [${listed(args.map((arg) => compile(body, arg)))}]` : ""} }`;
  return `[${listed(events.map((one) => deferred(body, one, () => pattern(one))))}]`;
}

function scriptStep(body: Body, step: ScenarioStep): string {
  const policy = (name: string) => positionIn(policyNames(body.unit.model), name);
  if ("reload" in step) return quote(step);
  if ("expect" in step) return `{ expect: ${checks(body, step.expect)} }`;
  if ("policy" in step) return `{ policy: ${policy(step.policy)} }`;
  return `{ action: ${action(body, step.action)}${step.chosenBy ? `, chosenBy: ${policy(step.chosenBy)}` : ""} }`;
}

function writeScript(body: Body, scenario: Scenario, position: number): void {
  const { given, digest, fault } = scenario;
  if (given) body.unit.method({ name: `given$${position}` }, (inner) => compileBlock(inner, given));
  const members = [
    given && `given: () => this.given$${position}()`,
    `draws: ${quote(scenario.draws)}`,
    `play: [${listed(scenario.play.map((step) => scriptStep(body, step)))}]`,
    `expect: ${checks(body, scenario.expect)}`,
    `events: ${patterns(body, scenario.events)}`,
    `noEvents: ${patterns(body, scenario.noEvents)}`,
    `refused: [${listed(scenario.refused.map((one) => action(body, one)))}]`,
    digest && `digest: ${quote(digest)}`,
    fault && `fault: ${quote(fault)}`,
  ];
  body.line(`return { ${members.filter(Boolean).join(", ")} };`);
}

export function compileScenarios(unit: Unit): void {
  const scripts = unit.model.scenarios.map((scenario, i): Case => {
    unit.method({ name: `script$${i}` }, (body) => writeScript(body, scenario, i));
    return [i, () => `this.script$${i}()`];
  });
  switchMethod(unit, { name: "script", args: [["$scenario", "number"]] }, "$scenario", scripts);
  const ends = unit.model.targets.flatMap(({ until }, i): Case[] =>
    until ? [[i, (body) => `() => ${compileFormula(body, until).text}`]] : [],
  );
  switchMethod(unit, { name: "until", args: [["$target", "number"]] }, "$target", ends);
}
