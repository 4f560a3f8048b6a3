/** A checked spec: every name resolved, every expression typed. */

import type { FaultCode } from "../runtime/errors.ts";
import type { Heading, Params, Tone } from "../runtime/meta.ts";
import type { Forced } from "../runtime/random.ts";
import type { Builtin } from "./builtins.ts";
import type { Usage } from "./effects.ts";
import type {
  ArithmeticOperator,
  AssignOperator,
  ComparisonOperator,
  Line,
  Link,
} from "./syntax/tree.ts";

interface Layers {
  /** As a spec writes it. */
  name: string;
  /** How many lists, maps and records nest in it. */
  depth: number;
  /** Whether it is, or holds, the item type of a `[]` that nothing has decided yet. */
  undecided: boolean;
}

/** Each type is made once, so `===` compares them. */
export type Ty = Layers &
  (
    | { kind: "int" | "bool" | "text" | "real" | "undecided" | "nothing" }
    | { kind: "row"; table: Table }
    | { kind: "record"; record: RecordDef }
    | { kind: "list"; item: Ty }
    | { kind: "map"; table: Table; item: Ty }
  );

export type ListTy = Extract<Ty, { kind: "list" }>;

export interface Local {
  kind: "local";
  name: string;
  type: Ty;
  /** True of a `let`; loop variables and arguments are read-only. */
  changeable: boolean;
}

export interface Loop {
  index: Local | null;
  item: Local;
  source: Expr;
}

export interface ActionExpr {
  verb: Verb;
  args: Expr[];
}

export type ListMethod = "push" | "insert" | "extend" | "take" | "pop" | "remove" | "clear";
export type Draw = "roll" | "pick" | "chance" | "weighted" | "shuffle";

export type ExprTerm =
  /** A row is its position. */
  | { kind: "literal"; value: number | boolean | string }
  | { kind: "local"; local: Local }
  | { kind: "variable"; variable: Variable }
  | { kind: "param"; name: string }
  | { kind: "status"; name: "over" | "won" | "steps" | "me" | "mover" | "winners" }
  /** Whether this question is the first that waits, or without one, whether any waits. */
  | { kind: "asking"; question: Verb | null }
  /** A `with` value of the first waiting question, by its position. */
  | { kind: "asked"; question: Verb; value: number }
  | { kind: "rows"; table: Table }
  | { kind: "rowId"; row: Expr; table: Table }
  | { kind: "cell"; row: Expr; column: Column }
  | { kind: "field"; target: Expr; name: string }
  | { kind: "index"; target: Expr; index: Expr }
  /** The items of a list, or of a map in the order of its rows. */
  | { kind: "list"; items: Expr[] }
  /** Its fields in the order written; the rest take their defaults. */
  | { kind: "record"; record: RecordDef; fields: { field: FieldDef; value: Expr }[] }
  /** The default of its type. */
  | { kind: "blank" }
  | { kind: "comprehension"; item: Expr; clauses: (Loop | { test: Expr })[] }
  /** `decided` gives an operand that held `[]` the type of where it goes. */
  | { kind: "not" | "negate" | "decided"; operand: Expr }
  | { kind: "arithmetic"; first: Expr; rest: Link<ArithmeticOperator, Expr>[] }
  /** Each link has the type of the values that it compares. */
  | { kind: "comparison"; first: Expr; rest: (Link<ComparisonOperator, Expr> & { type: Ty })[] }
  | { kind: "logic"; operator: "and" | "or"; operands: Expr[] }
  | { kind: "conditional"; branches: { test: Expr; value: Expr }[]; otherwise: Expr }
  | { kind: "builtin"; name: Builtin; args: Expr[] }
  | { kind: "call"; routine: Routine; args: Expr[] }
  /** For `weighted`, `usage` is what computing the weights does. */
  | { kind: "draw"; stream: string; name: Draw; args: Expr[]; usage: Usage }
  | { kind: "bag"; stream: string; place: Expr; items: Expr }
  | { kind: "method"; name: ListMethod; place: Expr; args: Expr[] }
  | { kind: "legal"; action: ActionExpr }
  /** A part of a cell that has a pointer of its own. */
  | { kind: "located"; at: string; operand: Expr };

export type Expr = ExprTerm & { type: Ty };
export type ExprOf<Kind extends Expr["kind"]> = Expr & { kind: Kind };

/** An expression that stands by itself in the spec. */
export interface Formula extends Line {
  expr: Expr;
}

export interface Template {
  at: string;
  parts: (string | Expr)[];
}

export type Statement = Line &
  (
    | { kind: "let"; local: Local; value: Expr }
    | { kind: "assign"; place: Expr; operator: AssignOperator; value: Expr }
    | { kind: "if"; branches: (Line & { test: Expr; body: Block })[]; otherwise: Block | null }
    | { kind: "for"; loop: Loop; body: Block }
    | { kind: "while"; test: Expr; limit: Expr; body: Block }
    | { kind: "break" | "continue" }
    | { kind: "return"; value: Expr | null }
    | { kind: "emit"; event: EventDef; args: Expr[] }
    | { kind: "ask"; question: Verb; args: Expr[]; seat: Expr | null }
    | { kind: "choose"; action: ActionExpr }
    | { kind: "handOver"; policy: string }
    | { kind: "call"; call: Expr }
  );
export type StatementOf<Kind extends Statement["kind"]> = Statement & { kind: Kind };
export type Block = Statement[];

/** A start value, a default or a cell: computed when params are bound. */
export interface Constant {
  type: Ty;
  usage: Usage;
  value: Formula;
}

export interface Variable {
  kind: "variable";
  name: string;
  type: Ty;
  /** Empty, or `old2` for a field that the migration to version 2 declares. */
  prefix: string;
  hidden: boolean;
  /** Whether it has an item for each seat, which only that seat sees. It is hidden too. */
  own: boolean;
  resource: boolean;
  doc: string | undefined;
  start: Constant;
  min: Formula | null;
  max: Formula | null;
}

export interface FieldDef {
  name: string;
  type: Ty;
  start: Constant;
}

export interface RecordDef {
  kind: "record";
  name: string;
  type: Ty;
  fields: Map<string, FieldDef>;
}

export interface Column {
  kind: "column";
  table: Table;
  name: string;
  type: Ty;
  /** Depends on every cell. */
  usage: Usage;
  /** The rows that give no cell share this very constant. */
  fallback: Constant | null;
  cells: Constant[];
}

export interface Table {
  kind: "table";
  name: string;
  type: Ty;
  rows: string[];
  positions: Map<string, number>;
  columns: Map<string, Column | Routine>;
  /** The map types over this table, by item type. */
  maps: Map<Ty, Ty>;
}

/** A function, a function column (whose first argument is `self`), a derived value or a formula. */
export interface Routine {
  kind: "function" | "functionColumn" | "derived" | "perceived";
  /** `Card.effect` for a function column. */
  name: string;
  doc: string | undefined;
  args: Local[];
  returns: Ty;
  usage: Usage;
  /** For a function column, the block of the rows that give none. */
  body: Block;
  rowBodies: Map<number, Block>;
}

export interface Verb {
  name: string;
  doc: string | undefined;
  position: number;
  args: { local: Local; list: Formula }[];
  /** `when`, then each requirement. */
  guards: { test: Formula; reason: Template | null }[];
  /** What its lists do, and what those and its guards do. */
  listUsage: Usage;
  guardUsage: Usage;
  body: Block;
  /** What a question has besides; null for a plain verb. */
  question: Question | null;
}

export interface Question {
  with: Local[];
  text: Template | null;
  otherwise: Block;
}

export interface Players {
  count: Constant;
  current: Formula;
  score: Formula | null;
}

export interface Search {
  redeal: Block | null;
  rollout: string;
  value: Formula | null;
  depth: Constant | null;
}

export interface EventDef {
  name: string;
  position: number;
  args: Local[];
  tone: Tone;
  text: Template | null;
  size: Formula | null;
  seen: Formula | null;
}

export interface Rule {
  id: string;
  doc: string | undefined;
  on: EventDef | null;
  when: Formula | null;
  body: Block;
  stop: boolean;
}

export interface Invariant {
  name: string;
  at: string;
  kind: "always" | "never" | "conserved" | "never_falls" | "never_rises";
  value: Formula;
}

export interface Metric {
  name: string;
  /** Runs over the rows of a table or over `range`, making one metric of each. */
  item: Local | null;
  range: Constant | null;
  usage: Usage;
  value: Formula;
  when: Formula | null;
}

export type ScenarioAction = Line & ActionExpr;
export type ScenarioEvent = Line & { event: EventDef; args: Expr[] | null };

export type ScenarioStep =
  | { action: ScenarioAction; chosenBy: string | null }
  | { expect: Formula[] }
  | { policy: string }
  | { reload: string };

export interface Scenario {
  id: string;
  seed: number;
  params: Params;
  given: Block | null;
  draws: [string, Forced[]][];
  play: ScenarioStep[];
  expect: Formula[];
  events: ScenarioEvent[];
  noEvents: ScenarioEvent[];
  refused: ScenarioAction[];
  digest: string | null;
  fault: FaultCode | null;
}

export interface Target {
  id: string;
  from: number | null;
  params: Params;
  until: Formula | null;
}

export interface Migration {
  to: number;
  rename: [string, string][];
  rows: [string, string][];
  old: Variable[];
  body: Block | null;
  usage: Usage;
}

export type ViewValue =
  | { text: Template }
  /** An int, a bool, or a perceived value, which is null where it faults. */
  | { value: Formula }
  | { action: ActionExpr; at: string }
  | { fixed: string | number };

/** A widget or an item. */
export interface ViewPart {
  at: string;
  loop: (Loop & Line) | null;
  when: Formula | null;
  values: { key: string; value: ViewValue; when: Formula | null }[];
  widgets: ViewPart[] | null;
  items: ViewPart[] | null;
}

/** Lists of named things are in ASCII order, except where the spec gives an order. */
export interface Model extends Heading {
  tables: Table[];
  records: RecordDef[];
  variables: Variable[];
  streams: string[];
  /** Each after all that it uses. */
  routines: Routine[];
  /** Each after all that it uses. */
  constants: Constant[];
  setup: Block;
  /** Verbs and questions. */
  verbs: Verb[];
  /** Whether it has that section, even an empty one. */
  hasQuestions: boolean;
  players: Players | null;
  search: Search;
  rules: Rule[];
  goals: { id: string; when: Formula; won: Formula }[];
  invariants: Invariant[];
  events: EventDef[];
  policies: Map<string, Block>;
  digest: [string, Formula][];
  metrics: Metric[];
  scenarios: Scenario[];
  targets: Target[];
  migrations: Migration[];
  retired: string[];
  view: ViewPart | null;
}
