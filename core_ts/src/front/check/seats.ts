/** Checks the words that `players` and `questions` add to expressions. */

import { READS_ME, READS_STATE } from "../effects.ts";
import type { Expr, ExprOf, Variable, Verb } from "../model.ts";
import type { Syntax } from "../syntax/tree.ts";
import { BOOL, INT, listOf } from "../types.ts";
import type { Scope } from "./scope.ts";

type Status = ExprOf<"status">["name"];

const STATUS_TYPES = {
  over: BOOL,
  won: BOOL,
  steps: INT,
  me: INT,
  mover: INT,
  winners: listOf(INT),
};

export function checkStatus(scope: Scope, name: Status): Expr {
  const { current } = scope.names;
  scope.usage.does(name === "me" ? READS_STATE | READS_ME : READS_STATE, scope.at);
  if (name === "mover" && current) scope.usage.use(current, scope.at);
  return { kind: "status", name, type: STATUS_TYPES[name] };
}

/** The field of `field[me]`, where that is the reader's own item. */
export function ownField(scope: Scope, target: Syntax, index: Syntax): Variable | null {
  if (target.kind !== "name" || index.kind !== "name" || index.name !== "me") return null;
  const field = scope.lookUp(target.name);
  return field?.kind === "variable" && field.own ? field : null;
}

export function findQuestion(scope: Scope, name: string): Verb {
  const verb = scope.names.verbs.get(name);
  return verb?.question ? verb : scope.fail(`unknown question ${name}`);
}

export function checkAsking(scope: Scope, [name, ...extra]: Syntax[]): Expr {
  if (extra.length > 0 || (name && name.kind !== "name"))
    scope.fail("asking takes the name of a question, or nothing");
  scope.usage.does(READS_STATE, scope.at);
  return { kind: "asking", question: name ? findQuestion(scope, name.name) : null, type: BOOL };
}

/** `question.name`; null unless `owner` names a question and nothing that has fields. */
export function checkAsked(scope: Scope, owner: string, name: string): Expr | null {
  const question = scope.names.verbs.get(owner);
  if (!question?.question) return null;
  const meaning = scope.lookUp(owner);
  const isValue = meaning?.kind === "local" || meaning?.kind === "variable";
  const other = isValue ? meaning.type : meaning?.kind === "derived" ? meaning.returns : null;
  if (other?.kind === "row" || other?.kind === "record") return null;
  const values = question.question.with;
  const value = values.findIndex((local) => local.name === name);
  const { type } = values[value] ?? scope.fail(`${owner} is asked with no ${name}`);
  scope.usage.does(scope.names.current ? READS_STATE | READS_ME : READS_STATE, scope.at);
  return { kind: "asked", question, value, type };
}
