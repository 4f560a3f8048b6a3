/** The names of a spec, and the place in it that is being checked. */

import { reject } from "../../runtime/errors.ts";
import { DRAWS_FOR_POLICY, EffectGraph, type Usage } from "../effects.ts";
import { MAX_NESTING } from "../limits.ts";
import type {
  EventDef,
  Expr,
  Local,
  RecordDef,
  Routine,
  Table,
  Ty,
  Variable,
  Verb,
} from "../model.ts";
import type { TypeSyntax } from "../syntax/tree.ts";
import { BOOL, INT, listOf, mapOf, NOTHING, TEXT, unify } from "../types.ts";

export type Global =
  | Variable
  | Routine
  | Table
  | RecordDef
  | { kind: "param"; type: Ty }
  | { kind: "status" | "stream" | "self" };

export const PLAIN_TYPES = new Map([INT, BOOL, TEXT].map((type) => [type.name, type]));

export class Names {
  readonly graph = new EffectGraph();
  /** The shared namespace. */
  readonly globals = new Map<string, Global>([
    ["over", { kind: "status" }],
    ["won", { kind: "status" }],
    ["steps", { kind: "status" }],
    ["main", { kind: "stream" }],
    ["policy", { kind: "stream" }],
    ["self", { kind: "self" }],
  ]);
  /** Verbs and questions. */
  readonly verbs = new Map<string, Verb>();
  hasQuestions = false;
  /** What `current` does; null without `players`. */
  current: Usage | null = null;
  readonly events = new Map<string, EventDef>();
  /** The spec's own. */
  readonly policies = new Map<string, Usage>();
  readonly perceived = new Map<string, Routine>();

  define<T extends Global>(name: string, at: string, meaning: T): T {
    if (this.globals.has(name)) reject(at, `the name ${name} is taken`);
    this.globals.set(name, meaning);
    return meaning;
  }

  isPolicy(name: string): boolean {
    return this.policies.has(name) || ["default", "first", "random"].includes(name);
  }

  table(name: string, at: string): Table {
    const table = this.globals.get(name);
    return table?.kind === "table" ? table : reject(at, `${name} is not a table`);
  }

  type(syntax: TypeSyntax, at: string): Ty {
    if (syntax.kind === "list") return checkDepth(listOf(this.type(syntax.item, at)), at);
    if (syntax.kind === "map") {
      return checkDepth(mapOf(this.table(syntax.table, at), this.type(syntax.item, at)), at);
    }
    const meaning = this.globals.get(syntax.name);
    if (meaning?.kind === "table" || meaning?.kind === "record") return meaning.type;
    return PLAIN_TYPES.get(syntax.name) ?? reject(at, `${syntax.name} is not a type`);
  }

  /** The scope of a new piece of the spec that is neither a policy nor a function. */
  scope(at: string, forbidden: number, allowed: Allowed = {}): Scope {
    return new Scope(this, this.graph.add(at, forbidden | DRAWS_FOR_POLICY), allowed);
  }
}

export function checkDepth<T extends Ty>(type: T, at: string): T {
  return type.depth > MAX_NESTING ? reject(at, `a type nests over ${MAX_NESTING} deep`) : type;
}

/** What only some places may do. */
export interface Allowed {
  /** `choose`. */
  policy?: boolean;
  legal?: boolean;
  reals?: boolean;
  returns?: Ty;
}

export class Scope {
  readonly names: Names;
  readonly allowed: Allowed;
  usage: Usage;
  /** The line or expression being checked. */
  at: string;
  /** Locals, and a migration's `old` fields. */
  readonly locals = new Map<string, Local | Variable>();
  private readonly declared: string[] = [];

  constructor(names: Names, usage: Usage, allowed: Allowed = {}) {
    this.names = names;
    this.usage = usage;
    this.allowed = allowed;
    this.at = usage.at;
  }

  fail(message: string): never {
    return reject(this.at, message);
  }

  lookUp(name: string): Local | Global | undefined {
    return this.locals.get(name) ?? this.names.globals.get(name);
  }

  /** Brings in arguments that were declared elsewhere. */
  seeing(args: (Local | Variable)[]): this {
    for (const arg of args) this.locals.set(arg.name, arg);
    return this;
  }

  declare(name: string, type: Ty, changeable = false): Local {
    if (this.lookUp(name)) this.fail(`the name ${name} is taken`);
    if (type.undecided) this.fail(`the type of ${name} is undecided: give [] a type with let`);
    const local: Local = { kind: "local", name, type, changeable };
    this.locals.set(name, local);
    this.declared.push(name);
    return local;
  }

  /** Runs `work`, then forgets the locals that it declared. */
  nested<T>(work: () => T): T {
    const before = this.declared.length;
    const result = work();
    for (const name of this.declared.splice(before)) this.locals.delete(name);
    return result;
  }

  /** Checks a part of the present piece that forbids more. */
  forbidding<T>(effects: number, work: () => T): T {
    const outer = this.usage;
    this.usage = this.names.graph.add(this.at, effects);
    outer.use(this.usage, this.at);
    const result = work();
    this.usage = outer;
    return result;
  }

  /** Notes that the default of a type is needed. */
  useBlank(type: Ty): void {
    if (type.kind === "map") this.useBlank(type.item);
    if (type.kind !== "record") return;
    for (const { start } of type.record.fields.values()) this.usage.use(start.usage, this.at);
  }

  common(a: Ty, b: Ty): Ty {
    return unify(a, b) ?? this.fail(`${a.name} and ${b.name} do not go together`);
  }

  /** The expression as a value of `type`, which it must fit. */
  fit(expr: Expr, type: Ty): Expr {
    if (expr.type === type) return expr;
    if (expr.type === NOTHING || unify(expr.type, type) !== type) {
      this.fail(`expected ${type.name}, found ${expr.type.name}`);
    }
    if (expr.kind !== "list" || type.kind !== "list")
      return { kind: "decided", operand: expr, type };
    return { kind: "list", items: expr.items.map((item) => this.fit(item, type.item)), type };
  }
}
