/**
 * Declares what the shared namespace holds. Code may use any of it from anywhere, so each
 * declaration leaves the checking of its own code for later.
 */

import { reject } from "../../runtime/errors.ts";
import { CONSTANT, dependencyOrder, PURE, READS_ME, SHOWN, type Usage } from "../effects.ts";
import type { Constant, Expr, Local, RecordDef, Routine, Ty, Variable } from "../model.ts";
import { byName, type Entry } from "../read/entry.ts";
import { type Declaration, parseDeclaration, parseExpression } from "../syntax/parser.ts";
import type { Syntax, TypeSyntax } from "../syntax/tree.ts";
import { INT, NOTHING, REAL } from "../types.ts";
import { partsOf } from "../walk.ts";
import { asNumber, checkAs } from "./expressions.ts";
import { checkDepth, Names, PLAIN_TYPES, Scope } from "./scope.ts";
import { checkBlock, checkFormula, lineOf, optionalFormula } from "./statements.ts";

const TOLERANCE = /^\d+(\.\d+)?([eE][+-]?\d+)?$/;

function namesIn(syntax: Syntax): string[] {
  return syntax.kind === "name" ? [syntax.name] : partsOf(syntax).flatMap(namesIn);
}

function innermostName(type: TypeSyntax): string {
  return type.kind === "named" ? type.name : innermostName(type.item);
}

export function checkTypeName(name: string, entry: Entry): string {
  return PLAIN_TYPES.has(name) ? entry.fail(`a table or record may not be named ${name}`) : name;
}

interface Inferred {
  routine: Routine;
  entry: Entry;
  syntax: Syntax;
}

export class Declarations extends Names {
  readonly routines = new Map<Usage, Routine>();
  readonly constants = new Map<Usage, Constant>();
  /** What is checked once every name is known: signatures first, and code last. */
  readonly signatures: (() => void)[] = [];
  readonly code: (() => void)[] = [];
  /** What is checked once the effects of all code are known. */
  readonly afterEffects: (() => void)[] = [];
  private readonly inferred = new Map<Routine, Inferred>();

  constant(entry: Entry, type: Ty, check: (scope: Scope) => Expr): Constant {
    const scope = this.scope(entry.at, CONSTANT);
    const constant: Constant = {
      type,
      usage: scope.usage,
      value: { ...lineOf(entry), expr: { kind: "blank", type } },
    };
    this.constants.set(scope.usage, constant);
    this.code.push(() => {
      constant.value.expr = check(scope);
    });
    return constant;
  }

  /** The value that is written, or else the default of its type. */
  startValue(entry: Entry, type: Ty, syntax: Syntax | null): Constant {
    return this.constant(entry, type, (scope) => {
      if (syntax) return checkAs(scope, syntax, type);
      scope.useBlank(type);
      return { kind: "blank", type };
    });
  }

  /** Arguments as a function or an event declares them. */
  argumentsOf(list: Entry | undefined): Local[] {
    const scope = this.scope(list?.at ?? "", 0);
    return (list?.items() ?? []).map((entry) => {
      const { name, type, value } = parseDeclaration(entry);
      if (value) entry.fail("an argument takes no default");
      scope.at = entry.at;
      return scope.declare(name, this.type(type, entry.at));
    });
  }

  routine(kind: Routine["kind"], name: string, usage: Usage, doc: Entry | undefined): Routine {
    const routine: Routine = {
      kind,
      name,
      doc: doc?.text(),
      args: [],
      returns: NOTHING,
      usage,
      body: [],
      rowBodies: new Map(),
    };
    this.routines.set(usage, routine);
    return routine;
  }

  sign(routine: Routine, args: Entry | undefined, returns: Entry | undefined): void {
    this.signatures.push(() => {
      routine.args = [...routine.args, ...this.argumentsOf(args)];
      if (!returns) return;
      const { type, value } = parseDeclaration(returns, "");
      routine.returns = value ? returns.fail("expected a type") : this.type(type, returns.at);
    });
  }

  scopeOf({ usage, args, returns }: Routine): Scope {
    return new Scope(this, usage, { returns }).seeing(args);
  }

  declareRecord(name: string, entry: Entry): RecordDef {
    const record = {
      kind: "record",
      name: checkTypeName(name, entry),
      fields: new Map(),
    } as RecordDef;
    record.type = { kind: "record", record, name, depth: 1, undecided: false };
    return this.define(name, entry.at, record);
  }

  /** Fills records in an order in which each one's depth is known before it is used. */
  fillRecords(records: Map<RecordDef, Entry>): void {
    const fields = new Map<unknown, [Entry, Declaration][]>();
    for (const [record, entry] of records) {
      fields.set(
        record,
        entry.items().map((item) => [item, parseDeclaration(item)]),
      );
    }
    const held = (record: RecordDef) =>
      (fields.get(record) ?? [])
        .map(([, { type }]) => this.globals.get(innermostName(type)))
        .filter((meaning) => meaning?.kind === "record");
    const onCycle = (record: RecordDef) =>
      reject(`/records/${record.name}`, "a record may not contain itself");
    for (const record of dependencyOrder(records.keys(), held, onCycle)) {
      for (const [entry, { name, type: syntax, value }] of fields.get(record) ?? []) {
        if (record.fields.has(name)) entry.fail(`the field ${name} stands twice`);
        const type = this.type(syntax, entry.at);
        record.fields.set(name, { name, type, start: this.startValue(entry, type, value) });
        record.type.depth = Math.max(record.type.depth, type.depth + 1);
        checkDepth(record.type, entry.at);
      }
    }
  }

  /** A field from its `"type = start"`. */
  variable(name: string, entry: Entry): Variable {
    const { type: syntax, value } = parseDeclaration(entry, name);
    const type = this.type(syntax, entry.at);
    return variableOf(name, this.startValue(entry, type, value));
  }

  declareState(name: string, entry: Entry): Variable {
    const { type, hidden, own, doc } = entry.shortOr("type", ["hidden", "own"]);
    const isOwn = own?.bool() ?? false;
    const variable = {
      ...this.variable(name, type),
      hidden: hidden?.bool() ?? isOwn,
      own: isOwn,
      doc: doc?.text(),
    };
    if (isOwn && !this.current) own?.fail("own needs the players section");
    if (isOwn && variable.type.kind !== "list")
      entry.fail("an own field is a list, with an item a seat");
    if (isOwn && !variable.hidden) entry.fail("an own field is always hidden");
    return this.define(name, entry.at, variable);
  }

  declareResource(name: string, entry: Entry): Variable {
    const { start, min, max, doc } = entry.fields([], ["start", "min", "max"]);
    const constant = this.startValue(start ?? entry, INT, start ? parseExpression(start) : null);
    const variable = { ...variableOf(name, constant), resource: true, doc: doc?.text() };
    this.code.push(() => {
      const scope = this.scope(entry.at, PURE | READS_ME);
      variable.min = optionalFormula(scope, min, INT);
      variable.max = optionalFormula(scope, max, INT);
    });
    return this.define(name, entry.at, variable);
  }

  declareFunction(name: string, entry: Entry): void {
    const fields = entry.fields(["do"], ["args", "returns", "public"]);
    const isPublic = fields.public?.bool() ?? false;
    const routine = this.routine(
      "function",
      name,
      this.graph.add(entry.at, isPublic ? PURE : 0),
      fields.doc,
    );
    routine.usage.isPublic = isPublic;
    this.define(name, entry.at, routine);
    this.sign(routine, fields.args, fields.returns);
    this.code.push(() => {
      routine.body = checkBlock(this.scopeOf(routine), fields.do);
    });
  }

  declareDerived(name: string, entry: Entry): void {
    const fields = entry.shortOr("value", ["public"]);
    const routine = this.routine("derived", name, this.graph.add(entry.at, PURE), fields.doc);
    routine.usage.isPublic = fields.public?.bool() ?? false;
    this.define(name, entry.at, routine);
    this.inferred.set(routine, {
      routine,
      entry: fields.value,
      syntax: parseExpression(fields.value),
    });
  }

  declarePerceived(name: string, entry: Entry): void {
    const { value, tolerance, doc } = entry.shortOr("value", ["tolerance"]);
    if (tolerance && !TOLERANCE.test(tolerance.text()))
      tolerance.fail('expected a decimal such as "1e-9"');
    const routine = this.routine("perceived", name, this.graph.add(entry.at, SHOWN), doc);
    this.perceived.set(name, routine);
    this.inferred.set(routine, { routine, entry: value, syntax: parseExpression(value) });
  }

  /** Checks all that was left for later. Derived values come early: others need their types. */
  checkSignatures(): void {
    for (const check of this.signatures) check();
    const needs = ({ routine, syntax }: Inferred) =>
      namesIn(syntax).flatMap((name) => {
        const formula = routine.kind === "perceived" ? this.perceived.get(name) : undefined;
        return this.inferred.get((this.globals.get(name) ?? formula) as Routine) ?? [];
      });
    const onCycle = ({ entry }: Inferred) => entry.fail("this uses itself, however deeply");
    for (const one of dependencyOrder(this.inferred.values(), needs, onCycle)) this.infer(one);
  }

  variables(): Variable[] {
    const globals = byName(this.globals).map(([, meaning]) => meaning);
    return globals.filter((meaning) => meaning.kind === "variable");
  }

  private infer({ routine, entry, syntax }: Inferred): void {
    const reals = routine.kind === "perceived";
    const scope = new Scope(this, routine.usage, { reals });
    const { expr, ...line } = checkFormula(scope, entry, undefined, syntax);
    const value = reals && expr.type !== REAL ? asNumber(scope, expr) : expr;
    if (value.type.undecided) entry.fail("the type of this [] is undecided");
    routine.returns = value.type;
    routine.body = [{ ...line, kind: "return", value }];
  }
}

function variableOf(name: string, start: Constant): Variable {
  const { type } = start;
  return {
    kind: "variable",
    name,
    type,
    prefix: "",
    hidden: false,
    own: false,
    resource: false,
    doc: undefined,
    start,
    min: null,
    max: null,
  };
}
