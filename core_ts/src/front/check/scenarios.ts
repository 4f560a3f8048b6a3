/** Checks scenarios and targets. */

import { searchPlayouts } from "../../game/bots.ts";
import type { FaultCode } from "../../runtime/errors.ts";
import type { Forced } from "../../runtime/random.ts";
import { canonical } from "../../runtime/texts.ts";
import { PURE, READS_ME } from "../effects.ts";
import type {
  Formula,
  Metric,
  Scenario,
  ScenarioAction,
  ScenarioEvent,
  ScenarioStep,
  Target,
} from "../model.ts";
import { type Entry, itemsWithIds } from "../read/entry.ts";
import { parseEntry } from "../syntax/parser.ts";
import { BOOL } from "../types.ts";
import { checkAction, checkArguments, splitCall } from "./calls.ts";
import type { Declarations } from "./declarations.ts";
import { literal, rowLiteral } from "./expressions.ts";
import { describeMetrics, isMetric } from "./metrics.ts";
import { checkTuning, type Tuning } from "./params.ts";
import type { Names, Scope } from "./scope.ts";
import { checkBlock, checkFormula, lineOf, optionalFormula } from "./statements.ts";

const FAULT_CODES: FaultCode[] = [
  "overflow",
  "division_by_zero",
  "index",
  "domain",
  "limit",
  "bounds",
  "invariant",
  "policy",
  "deadlock",
];
const SCENARIO_KEYS = [
  "seed",
  "preset",
  "params",
  "given",
  "draws",
  "play",
  "expect",
  "events",
  "no_events",
  "refused",
  "digest",
  "fault",
] as const;
const TARGET_KEYS = [
  "min",
  "max",
  "stat",
  "per",
  "policy",
  "seats",
  "preset",
  "params",
  "from",
  "until",
  "exact",
  "maximize",
  "hard",
  "known_miss",
] as const;
const STAT = /^(mean|min|max|p[1-9]\d?)$/;

export function checkPolicyName(names: Names, entry: Entry): string {
  return names.isPolicy(entry.text()) ? entry.text() : entry.fail("there is no such policy");
}

function checkJsonAction(scope: Scope, entry: Entry): ScenarioAction {
  const [name, ...items] = entry.items();
  const verb = scope.names.verbs.get(name?.text() ?? "") ?? entry.fail("there is no such verb");
  if (items.length !== verb.args.length)
    entry.fail(`${verb.name} takes ${verb.args.length} arguments`);
  const args = verb.args.map(({ local: { type } }, i) => {
    const item = items[i] as Entry;
    return type.kind === "row"
      ? rowLiteral(scope, type.table, item.text())
      : scope.fit(literal(item.intOrBool()), type);
  });
  return { ...lineOf(entry), verb, args };
}

function checkScenarioAction(scope: Scope, entry: Entry): ScenarioAction {
  scope.at = entry.at;
  if (Array.isArray(entry.value)) return checkJsonAction(scope, entry);
  return {
    ...lineOf(entry),
    ...checkAction(
      scope,
      parseEntry(entry, (parser) => parser.expression()),
    ),
  };
}

function checkEvents(scope: Scope, list: Entry | undefined): ScenarioEvent[] {
  return (list?.items() ?? []).map((entry) => {
    scope.at = entry.at;
    const { name, args } = splitCall(
      scope,
      parseEntry(entry, (parser) => parser.expression()),
    );
    const event =
      scope.names.events.get(name) ?? entry.fail(`the event ${name} is not in feedback`);
    return { ...lineOf(entry), event, args: args && checkArguments(scope, name, args, event.args) };
  });
}

function checkExpectations(scope: Scope, list: Entry | undefined): Formula[] {
  return (list?.items() ?? []).map((entry) => checkFormula(scope, entry, BOOL));
}

function checkStep(scope: Scope, entry: Entry): ScenarioStep {
  if (entry.value === "reload") return { reload: entry.at };
  if (!entry.isObject) return { action: checkScenarioAction(scope, entry), chosenBy: null };
  if (entry.get("expect"))
    return { expect: checkExpectations(scope, entry.fields(["expect"]).expect) };
  const fields = entry.fields(["policy"], ["chooses"]);
  const policy = checkPolicyName(scope.names, fields.policy);
  return fields.chooses
    ? { action: checkScenarioAction(scope, fields.chooses), chosenBy: policy }
    : { policy };
}

function checkPlay(scope: Scope, play: Entry | undefined): ScenarioStep[] {
  if (play?.isObject)
    return [{ policy: checkPolicyName(scope.names, play.fields(["policy"]).policy) }];
  return (play?.items() ?? []).map((entry) => checkStep(scope, entry));
}

function checkDraws(names: Names, draws: Entry | undefined): [string, Forced[]][] {
  return (draws?.members("free") ?? []).map(([stream, results]) => {
    if (names.globals.get(stream)?.kind !== "stream") results.fail(`there is no stream ${stream}`);
    return [
      stream,
      results
        .items()
        .map((item) => (typeof item.value === "string" ? item.value : item.intOrBool())),
    ];
  });
}

export function checkScenarios(
  names: Names,
  section: Entry | undefined,
  tuning: Tuning,
  seed: number,
): Scenario[] {
  return itemsWithIds(section, "title").map(([id, entry]) => {
    const fields = entry.fields(["id"], SCENARIO_KEYS);
    const scope = names.scope(entry.at, PURE, { legal: true });
    if (fields.digest?.isObject === false) fields.digest.fail("expected an object");
    return {
      id,
      seed: fields.seed?.int(0) ?? seed,
      params: checkTuning(tuning, fields.preset, fields.params),
      given: fields.given ? checkBlock(names.scope(fields.given.at, 0), fields.given) : null,
      draws: checkDraws(names, fields.draws),
      play: checkPlay(scope, fields.play),
      expect: checkExpectations(scope, fields.expect),
      events: checkEvents(scope, fields.events),
      noEvents: checkEvents(scope, fields.no_events),
      refused: (fields.refused?.items() ?? []).map((item) => checkScenarioAction(scope, item)),
      digest: fields.digest ? canonical(fields.digest.json()) : null,
      fault: fields.fault?.oneOf(FAULT_CODES) ?? null,
    };
  });
}

function checkTargetMetrics(names: Declarations, metrics: Metric[], named: Entry[]): void {
  const known = describeMetrics(metrics, names.current !== null);
  for (const entry of named) {
    const name = entry.text();
    if (name !== "won" && name !== "steps" && !isMetric(known, name))
      entry.fail("there is no such metric");
  }
}

function checkTargetBots(names: Names, policy?: Entry, seats?: Entry): void {
  if (policy) seats?.fail("a target has policy or seats, not both");
  if (!names.current) seats?.fail("seats needs the players section");
  if (seats?.items().length === 0) seats.fail("seats names a policy for each seat");
  for (const entry of policy ? [policy] : (seats?.items() ?? []))
    if (searchPlayouts(entry.text()) === null) checkPolicyName(names, entry);
}

export function checkTargets(
  names: Declarations,
  section: Entry | undefined,
  known: Tuning & { scenarios: Scenario[]; metrics: Metric[] },
): Target[] {
  const named: Entry[] = [];
  names.afterEffects.push(() => checkTargetMetrics(names, known.metrics, named));
  const scenarios = new Map(known.scenarios.map(({ id }, position) => [id, position]));
  return itemsWithIds(section, "title").map(([id, entry]) => {
    const { metric, per, maximize, min, max, stat, policy, from, ...rest } = entry.fields(
      ["id", "metric"],
      TARGET_KEYS,
    );
    if (!metric.text().startsWith("experience.")) named.push(metric);
    for (const other of [per, maximize]) if (other) named.push(other);
    if ((min?.real() ?? -Infinity) > (max?.real() ?? Infinity)) entry.fail("min is above max");
    if (stat && !STAT.test(stat.text())) stat.fail("expected mean, min, max, or p1 to p99");
    checkTargetBots(names, policy, rest.seats);
    rest.exact?.bool();
    rest.hard?.bool();
    rest.known_miss?.text("title");
    return {
      id,
      from: from ? (scenarios.get(from.text()) ?? from.fail("there is no such scenario")) : null,
      params: checkTuning(known, rest.preset, rest.params),
      until: optionalFormula(names.scope(entry.at, PURE | READS_ME), rest.until, BOOL),
    };
  });
}
