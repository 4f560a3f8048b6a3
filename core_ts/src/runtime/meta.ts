/** Plain data that describes a compiled spec, and the JSON shapes that a game hands out. */

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type JsonObject = { [key: string]: Json };

/** An action in its JSON form: `["play", 0]`, a row being its id. */
export type Action = [verb: string, ...args: (number | boolean | string)[]];
export type Params = Record<string, number | boolean>;

export type Type =
  | { kind: "int" | "bool" | "text" }
  | { kind: "row"; table: string }
  | { kind: "record"; name: string }
  | { kind: "list"; item: Type }
  | { kind: "map"; table: string; item: Type };

export interface Field {
  name: string;
  type: Type;
}

export interface ParamMeta {
  name: string;
  value: number | boolean;
  min?: number;
  max?: number;
  /** An opened save takes the spec's value, unless its run had set another. */
  followsSpec?: true;
  doc?: string;
}

export interface TableMeta {
  name: string;
  rows: string[];
  /** The columns that hold values. Their cells depend on params: see `Game.tables`. */
  columns: Field[];
}

export interface StateMeta extends Field {
  hidden: boolean;
  /** Whether it has an item for each seat, which only that seat sees. It is hidden too. */
  own: boolean;
  resource: boolean;
  doc?: string;
}

export interface VerbMeta {
  name: string;
  args: Field[];
  /** The values that a question is asked with. Only a question has this. */
  with?: Field[];
  doc?: string;
}

export interface SearchMeta {
  rollout: string;
  /** Whether that policy is one of the spec's own. */
  guided: boolean;
  /** Whether the spec has a `redeal`, a `value`, and a `score` of its own. */
  redeals: boolean;
  valued: boolean;
  scored: boolean;
}

export interface MetricMeta extends Field {
  /** Whether it stands for a metric for each int of a range, which may depend on params. */
  ranged?: boolean;
  /** Whether it stands for a metric for each seat. */
  bySeat?: boolean;
}

export type Tone = "reward" | "penalty" | "neutral";

export interface EventMeta {
  name: string;
  args: Field[];
  tone: Tone;
  /** Whether it has a `text`; players never see an event without one. */
  shown: boolean;
}

export interface MigrationMeta {
  to: number;
  rename: [from: string, to: string][];
  rows: [from: string, to: string][];
  old: Field[];
}

/** What a spec says of itself, and its settings. */
export interface Heading {
  id: string;
  title: string;
  doc: string;
  version: number;
  seed: number;
  params: ParamMeta[];
  presets: { name: string; params: Params }[];
}

/** Lists of named things are in ASCII order, except where the spec gives an order. */
export interface Meta extends Heading {
  tables: TableMeta[];
  records: { name: string; fields: Field[] }[];
  /** State fields and resources. */
  state: StateMeta[];
  /** The derived values that a player may see; `public` is true where the spec marks one so. */
  derived: (Field & { public: boolean; constant: boolean })[];
  /** All but `policy`. */
  streams: string[];
  /** Verbs and questions. */
  verbs: VerbMeta[];
  hasPlayers: boolean;
  hasQuestions: boolean;
  search: SearchMeta;
  rules: { id: string; on: string | null; doc?: string }[];
  events: EventMeta[];
  /** The invariants that note a value. */
  noted: Field[];
  /** The spec's own policies, and `default`, `first` and `random`. */
  policies: string[];
  metrics: MetricMeta[];
  perceived: string[];
  migrations: MigrationMeta[];
  retired: string[];
  hasView: boolean;
}

export interface GameEvent {
  name: string;
  args: JsonObject;
  text: string | null;
  tone: Tone;
  size: number | null;
  /** With `players`: the seats that are shown it, and its text and size for every seat. */
  seenBy?: number[];
  texts?: (string | null)[];
  sizes?: (number | null)[];
}

/** A question that waits for its answer. */
export interface Question {
  name: string;
  seat: number;
  /** Its `with` values. */
  args: JsonObject;
  text: string | null;
}

/** One rule that a step tried, for the event `on` or among the plain rules. */
export interface RuleTrial {
  id: string;
  on: string | null;
  /** The arguments of that event. */
  args: JsonObject;
  fired: boolean;
}

export interface ViewItem {
  at: string;
  label?: string;
  icon?: string;
  text?: string;
  badge?: string;
  value?: string;
  tone?: string;
  selected?: boolean;
  covered?: boolean;
  action?: string;
  alt?: string;
  /** The arguments that it chooses: `move.from=3 move.to=3`. */
  pick?: string;
  explain?: string;
  confirm?: string;
}

export interface ViewWidget {
  type: "panel" | "stat" | "meter" | "cards" | "dice" | "grid" | "actions" | "log" | "error";
  at: string;
  label?: string;
  icon?: string;
  tone?: string;
  explain?: string;
  shake?: number | null;
  glow?: number | null;
  text?: string;
  layout?: "row" | "column";
  widgets?: ViewWidget[];
  /** Shown text on a stat, an int on a meter. */
  value?: string | number;
  max?: number;
  min?: number;
  note?: string;
  items?: ViewItem[];
  empty?: string;
  action_label?: string;
  alt_label?: string;
  columns?: number;
}

export interface View {
  icon?: string;
  accent?: string;
  help?: string;
  won?: string;
  lost?: string;
  widgets: ViewWidget[];
}
