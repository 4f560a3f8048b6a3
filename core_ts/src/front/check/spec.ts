/** Checks a flattened spec, section by section, into its model. */

import type { Model } from "../model.ts";
import { Entry } from "../read/entry.ts";
import type { Value } from "../read/json.ts";
import { type NeededSection, sectionsWhere } from "../sections.ts";
import { checkCheck } from "./checks.ts";
import { Declarations } from "./declarations.ts";
import { checkMetrics } from "./metrics.ts";
import { checkMigrations, checkRetired } from "./migrations.ts";
import { checkSettings, declareParam } from "./params.ts";
import {
  checkDigest,
  checkGoals,
  checkInvariants,
  checkPolicies,
  checkRules,
  declareEvent,
} from "./play.ts";
import { checkPlayers, checkSearch, declareSeats } from "./players.ts";
import { checkScenarios, checkTargets } from "./scenarios.ts";
import { checkBlock } from "./statements.ts";
import { declareTable, fillTable } from "./tables.ts";
import { declareVerbs } from "./verbs.ts";
import { checkView } from "./view.ts";

function sectionsOf(root: Entry) {
  const sections = root.fields(
    sectionsWhere(({ needed }) => needed) as NeededSection[],
    sectionsWhere(({ needed }) => !needed),
  );
  if (sections.spec_version.value !== 1) sections.spec_version.fail("spec_version is 1");
  sections.$schema?.text();
  sections.experience?.fields([], ["frustration_budget"]).frustration_budget?.int(0);
  return sections;
}

type Sections = ReturnType<typeof sectionsOf>;

function each<T>(section: Entry | undefined, check: (name: string, entry: Entry) => T): T[] {
  return (section?.members() ?? []).map(([name, entry]) => check(name, entry));
}

function declareStreams(
  names: Declarations,
  random: Entry | undefined,
): Pick<Model, "seed" | "streams"> {
  const fields = random?.fields([], ["seed", "streams"]);
  const streams = new Set<string>();
  for (const entry of fields?.streams?.items() ?? []) {
    const name = entry.text("name");
    if (name !== "main" || streams.has(name)) names.define(name, entry.at, { kind: "stream" });
    streams.add(name);
  }
  return { seed: fields?.seed?.int(0) ?? 1, streams: [...streams.add("main")].sort() };
}

/** Declares all names, in an order in which each type is known before it is used. */
function declare(names: Declarations, sections: Sections) {
  if (sections.players) declareSeats(names);
  const params = each(sections.params, (name, entry) => declareParam(names, name, entry));
  const presets = (sections.presets?.members("id") ?? []).map(([name, entry]) => ({
    name,
    params: checkSettings(params, entry),
  }));
  const tables = each(
    sections.tables,
    (name, entry) => [declareTable(names, name, entry), entry] as const,
  );
  const records = new Map(
    each(sections.records, (name, entry) => [names.declareRecord(name, entry), entry] as const),
  );
  names.fillRecords(records);
  for (const [table, entry] of tables) fillTable(names, table, entry);
  each(sections.state, (name, entry) => names.declareState(name, entry));
  each(sections.resources, (name, entry) => names.declareResource(name, entry));
  each(sections.derived, (name, entry) => names.declareDerived(name, entry));
  each(sections.functions, (name, entry) => names.declareFunction(name, entry));
  each(sections.perceived, (name, entry) => names.declarePerceived(name, entry));
  const random = declareStreams(names, sections.random);
  const checkVerbs = declareVerbs(names, sections.verbs, sections.questions);
  names.checkSignatures();
  each(sections.feedback, (name, entry) => declareEvent(names, name, entry));
  checkVerbs();
  return {
    ...random,
    params,
    presets,
    tables: tables.map(([table]) => table),
    records: [...records.keys()],
    variables: names.variables(),
    events: [...names.events.values()],
    verbs: [...names.verbs.values()],
    hasQuestions: names.hasQuestions,
  };
}

/** Throws SpecError at the first mistake. */
export function checkSpec(document: Value): Model {
  const root = new Entry(document, "");
  const sections = sectionsOf(root);
  const names = new Declarations();
  const id = sections.id.text("id");
  const version = sections.version?.int(1) ?? 1;
  const declared = declare(names, sections);
  const policies = checkPolicies(names, sections.policies);
  const metrics = checkMetrics(names, sections.metrics);
  const scenarios = checkScenarios(names, sections.scenarios, declared, declared.seed);
  const checked = {
    players: checkPlayers(names, sections.players),
    search: checkSearch(names, sections.search),
    setup: checkBlock(names.scope("/setup", 0), sections.setup),
    rules: checkRules(names, sections.rules),
    goals: checkGoals(names, sections.goals),
    invariants: checkInvariants(names, sections.invariants),
    digest: checkDigest(names, sections.digest),
    targets: checkTargets(names, sections.targets, { ...declared, scenarios, metrics }),
    migrations: checkMigrations(names, sections.migrations, version),
    view: sections.view ? checkView(names, sections.view, declared) : null,
    retired: checkRetired(names, root),
  };
  each(sections.checks, (_, entry) => checkCheck(names, entry));
  for (const check of names.code) check();
  const order = names.graph.solve();
  for (const check of names.afterEffects) check();
  return {
    ...declared,
    ...checked,
    id,
    version,
    title: sections.title?.text() ?? id,
    doc: sections.doc?.text() ?? "",
    policies,
    metrics,
    scenarios,
    routines: order.flatMap((usage) => names.routines.get(usage) ?? []),
    constants: order.flatMap((usage) => names.constants.get(usage) ?? []),
  };
}
