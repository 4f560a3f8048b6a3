/** Checks the sections that make up play: verbs, events, rules, goals, invariants and outputs. */

import { PURE, SHOWN } from "../effects.ts";
import type { Block, EventDef, Formula, Invariant, Metric, Model, Rule, Verb } from "../model.ts";
import { Entry, itemsWithIds } from "../read/entry.ts";
import { parseEntry } from "../syntax/parser.ts";
import { BOOL, INT } from "../types.ts";
import type { Declarations } from "./declarations.ts";
import { checkLoop } from "./expressions.ts";
import { type Names, Scope } from "./scope.ts";
import { checkBlock, checkFormula, checkTemplate, lineOf, optionalFormula } from "./statements.ts";

const INVARIANT_KINDS = ["always", "never", "conserved", "never_falls", "never_rises"] as const;

export function declareEvent(names: Declarations, name: string, entry: Entry): void {
  const { args, text, tone, size } = entry.fields([], ["args", "text", "tone", "size"]);
  const event: EventDef = {
    name,
    position: names.events.size,
    args: names.argumentsOf(args),
    tone: tone?.oneOf(["reward", "penalty", "neutral"]) ?? "neutral",
    text: null,
    size: null,
  };
  names.events.set(name, event);
  names.code.push(() => {
    const scope = names.scope(entry.at, SHOWN).seeing(event.args);
    event.text = text ? checkTemplate(scope, text) : null;
    event.size = optionalFormula(scope, size, INT);
  });
}

function checkVerbArgument(scope: Scope, entry: Entry): Verb["args"][0] {
  scope.at = entry.at;
  const { index, item, source } = checkLoop(
    scope,
    parseEntry(entry, (parser) => parser.loop()),
  );
  if (index) entry.fail("expected name in list");
  if (!["int", "bool", "row"].includes(item.type.kind))
    entry.fail("an argument is an int, a bool or a row");
  return { local: item, list: { ...lineOf(entry), expr: source } };
}

export function declareVerb(names: Declarations, name: string, entry: Entry): void {
  const fields = entry.fields([], ["args", "when", "requires", "do"]);
  const scope = names.scope(entry.at, PURE);
  const args = (fields.args?.items() ?? []).map((item) => checkVerbArgument(scope, item));
  const locals = args.map(({ local }) => local);
  const guards: Verb["guards"] = [];
  if (fields.when) guards.push({ test: checkFormula(scope, fields.when, BOOL), reason: null });
  for (const requirement of fields.requires?.items() ?? []) {
    const { that, else: reason } = requirement.fields(["that"], ["else"]);
    guards.push({
      test: checkFormula(scope, that, BOOL),
      reason: reason ? checkTemplate(names.scope(reason.at, SHOWN).seeing(locals), reason) : null,
    });
  }
  const body = checkBlock(names.scope(entry.at, 0).seeing(locals), fields.do);
  const position = names.verbs.size;
  names.verbs.set(name, {
    name,
    doc: fields.doc?.text(),
    position,
    args,
    guards,
    guardUsage: scope.usage,
    body,
  });
}

export function checkRules(names: Names, section: Entry | undefined): Rule[] {
  return itemsWithIds(section).map(([id, entry]) => {
    const fields = entry.fields(["id", "do"], ["on", "when", "stop"]);
    const on = fields.on
      ? (names.events.get(fields.on.text()) ?? fields.on.fail("this event is not in feedback"))
      : null;
    const scope = (forbidden: number) => names.scope(entry.at, forbidden).seeing(on?.args ?? []);
    const when = optionalFormula(scope(PURE), fields.when, BOOL);
    const stop = fields.stop?.bool() ?? false;
    return { id, doc: fields.doc?.text(), on, when, body: checkBlock(scope(0), fields.do), stop };
  });
}

export function checkGoals(names: Names, section: Entry | undefined): Model["goals"] {
  return itemsWithIds(section).map(([id, entry]) => {
    const { when, won } = entry.fields(["id", "when", "won"]);
    const scope = names.scope(entry.at, PURE);
    return { id, when: checkFormula(scope, when, BOOL), won: checkFormula(scope, won, BOOL) };
  });
}

export function checkInvariants(names: Names, section: Entry | undefined): Invariant[] {
  return (section?.members("key") ?? []).map(([name, entry]) => {
    const fields = entry.fields([], INVARIANT_KINDS);
    const [kind, second] = INVARIANT_KINDS.filter((key) => fields[key]);
    if (!kind || second) return entry.fail(`an invariant is one of ${INVARIANT_KINDS.join(", ")}`);
    const type = kind === "conserved" ? undefined : kind.startsWith("never_") ? INT : BOOL;
    const value = checkFormula(names.scope(entry.at, PURE), fields[kind] as Entry, type);
    return { name, at: entry.at, kind, value };
  });
}

export function checkPolicies(names: Names, section: Entry | undefined): Map<string, Block> {
  const policies = (section?.members() ?? []).map(([name, entry]) => {
    const usage = names.graph.add(entry.at, SHOWN);
    names.policies.set(name, usage);
    return { name, entry, scope: new Scope(names, usage, { policy: true, legal: true }) };
  });
  return new Map(policies.map(({ name, entry, scope }) => [name, checkBlock(scope, entry)]));
}

/** The section that stands in for one left out: each of these names, as itself. */
function plainSection(at: string, keys: string[]): Entry {
  return new Entry(new Map(keys.map((key) => [key, key])), at);
}

export function checkDigest(names: Declarations, section: Entry | undefined): [string, Formula][] {
  const variables = names.variables().map(({ name }) => name);
  const digest = section ?? plainSection("/digest", [...variables, "over", "won"]);
  const scope = names.scope(digest.at, PURE);
  return digest.members("key").map(([name, entry]) => [name, checkFormula(scope, entry)]);
}

function checkMetric(names: Names, name: string, entry: Entry): Metric {
  const fields = entry.shortOr("value", ["when", "for"]);
  const scope = names.scope(fields.for?.at ?? entry.at, PURE);
  const loop =
    fields.for &&
    checkLoop(
      scope,
      parseEntry(fields.for, (parser) => parser.loop()),
    );
  if (loop && (loop.index || loop.source.kind !== "rows")) scope.fail("expected row in Table");
  const value = checkFormula(scope, fields.value);
  if (value.expr.type !== BOOL) value.expr = scope.fit(value.expr, INT);
  return { name, row: loop?.item ?? null, value, when: optionalFormula(scope, fields.when, BOOL) };
}

export function checkMetrics(names: Names, section: Entry | undefined): Metric[] {
  const metrics = section ?? plainSection("/metrics", ["steps", "won"]);
  return metrics.members("key").map(([name, entry]) => checkMetric(names, name, entry));
}

/** A metric's name, or for one over a table, a name for each row. */
export function metricNames({ name, row }: Metric): string[] {
  return row?.type.kind === "row" ? row.type.table.rows.map((id) => `${name}.${id}`) : [name];
}
