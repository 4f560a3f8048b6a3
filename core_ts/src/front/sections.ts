/** The one table of a spec's sections, and how each is joined, merged and retired. */

export interface Section {
  /** Whether every spec has it. */
  needed?: boolean;
  /** An object by name, or an array whose items are told apart by their `id` or their `to`. */
  keyedBy?: "name" | "id" | "to";
  /** Whether its names are in the shared namespace. */
  shared?: boolean;
  /** The key that an entry's short form stands for. */
  short?: string;
  /** What becomes of it in an included part. Without this, it is joined with the rest. */
  inPart?: "refused" | "dropped" | "only here";
}

const TABLE = {
  spec_version: { needed: true, inPart: "refused" },
  id: { needed: true, inPart: "refused" },
  title: { inPart: "refused" },
  version: { inPart: "refused" },
  doc: { inPart: "dropped" },
  $schema: { inPart: "dropped" },
  params: { keyedBy: "name", shared: true, short: "value" },
  presets: { keyedBy: "name" },
  tables: { keyedBy: "name", shared: true, short: "rows" },
  records: { keyedBy: "name", shared: true },
  state: { keyedBy: "name", shared: true, short: "type" },
  resources: { keyedBy: "name", shared: true },
  derived: { keyedBy: "name", shared: true, short: "value" },
  functions: { keyedBy: "name", shared: true },
  random: { inPart: "only here" },
  players: { inPart: "only here" },
  setup: { inPart: "only here" },
  verbs: { needed: true, keyedBy: "name" },
  questions: { keyedBy: "name" },
  rules: { keyedBy: "id" },
  goals: { keyedBy: "id" },
  invariants: { keyedBy: "name" },
  checks: { keyedBy: "name", short: "that" },
  feedback: { keyedBy: "name" },
  policies: { keyedBy: "name" },
  search: { inPart: "only here" },
  digest: { keyedBy: "name" },
  metrics: { keyedBy: "name", short: "value" },
  targets: { keyedBy: "id" },
  experience: { inPart: "only here" },
  scenarios: { keyedBy: "id" },
  perceived: { keyedBy: "name", short: "value" },
  view: { inPart: "only here" },
  retired: {},
  migrations: { keyedBy: "to" },
} as const satisfies Record<string, Section>;

export type SectionName = keyof typeof TABLE;
export type NeededSection = {
  [Name in SectionName]: (typeof TABLE)[Name] extends { needed: true } ? Name : never;
}[SectionName];

export const SECTIONS: ReadonlyMap<unknown, Section> = new Map(Object.entries(TABLE));

export function sectionsWhere(test: (section: Section) => unknown): SectionName[] {
  return (Object.keys(TABLE) as SectionName[]).filter((name) => test(TABLE[name]));
}
