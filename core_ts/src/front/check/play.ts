/** Checks the sections that make up play: events, rules, goals, invariants, policies and the digest. */

import { DRAWS_FOR_POLICY, PURE, READS_ME, SHOWN } from "../effects.ts";
import type { Block, EventDef, Formula, Invariant, Model, Rule } from "../model.ts";
import { Entry, itemsWithIds } from "../read/entry.ts";
import { BOOL, INT } from "../types.ts";
import type { Declarations } from "./declarations.ts";
import { type Names, Scope } from "./scope.ts";
import { checkBlock, checkFormula, checkTemplate, optionalFormula } from "./statements.ts";

const INVARIANT_KINDS = ["always", "never", "conserved", "never_falls", "never_rises"] as const;

export function declareEvent(names: Declarations, name: string, entry: Entry): void {
  const { args, text, tone, size, seen } = entry.fields(
    [],
    ["args", "text", "tone", "size", "seen"],
  );
  if (!names.current) seen?.fail("seen needs the players section");
  const event: EventDef = {
    name,
    position: names.events.size,
    args: names.argumentsOf(args),
    tone: tone?.oneOf(["reward", "penalty", "neutral"]) ?? "neutral",
    text: null,
    size: null,
    seen: null,
  };
  names.events.set(name, event);
  names.code.push(() => {
    const scope = names.scope(entry.at, SHOWN).seeing(event.args);
    event.text = text ? checkTemplate(scope, text) : null;
    event.size = optionalFormula(scope, size, INT);
    event.seen = optionalFormula(scope, seen, BOOL);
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
    return {
      id,
      when: checkFormula(names.scope(entry.at, PURE | READS_ME), when, BOOL),
      won: checkFormula(names.scope(entry.at, PURE), won, BOOL),
    };
  });
}

export function checkInvariants(names: Names, section: Entry | undefined): Invariant[] {
  return (section?.members("key") ?? []).map(([name, entry]) => {
    const fields = entry.fields([], INVARIANT_KINDS);
    const [kind, second] = INVARIANT_KINDS.filter((key) => fields[key]);
    if (!kind || second) return entry.fail(`an invariant is one of ${INVARIANT_KINDS.join(", ")}`);
    const type = kind === "conserved" ? undefined : kind.startsWith("never_") ? INT : BOOL;
    const value = checkFormula(names.scope(entry.at, PURE | READS_ME), fields[kind] as Entry, type);
    return { name, at: entry.at, kind, value };
  });
}

export function checkPolicies(names: Names, section: Entry | undefined): Map<string, Block> {
  const policies = (section?.members() ?? []).map(([name, entry]) => {
    const usage = names.graph.add(entry.at, SHOWN & ~DRAWS_FOR_POLICY);
    names.policies.set(name, usage);
    return { name, entry, scope: new Scope(names, usage, { policy: true, legal: true }) };
  });
  return new Map(policies.map(({ name, entry, scope }) => [name, checkBlock(scope, entry)]));
}

/** The section that stands in for one left out: each of these names, as itself. */
export function plainSection(at: string, keys: string[]): Entry {
  return new Entry(new Map(keys.map((key) => [key, key])), at);
}

export function checkDigest(names: Declarations, section: Entry | undefined): [string, Formula][] {
  const variables = names.variables().map(({ name }) => name);
  const status = ["over", "won", ...(names.current ? ["winners"] : [])];
  const digest = section ?? plainSection("/digest", [...variables, ...status]);
  const scope = names.scope(digest.at, PURE | READS_ME);
  return digest.members("key").map(([name, entry]) => [name, checkFormula(scope, entry)]);
}
