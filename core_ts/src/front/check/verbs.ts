/** Checks verbs, and questions, which are verbs that are legal only while they are being asked. */

import { PURE, SHOWN } from "../effects.ts";
import type { Verb } from "../model.ts";
import { byName, type Entry } from "../read/entry.ts";
import { parseEntry } from "../syntax/parser.ts";
import { BOOL } from "../types.ts";
import type { Declarations } from "./declarations.ts";
import { checkLoop } from "./expressions.ts";
import { Scope } from "./scope.ts";
import { checkBlock, checkFormula, checkTemplate, lineOf } from "./statements.ts";

const VERB_KEYS = ["args", "when", "requires", "do"] as const;
const QUESTION_KEYS = [...VERB_KEYS, "with", "text", "otherwise"] as const;

type Fields = Partial<Record<(typeof QUESTION_KEYS)[number] | "doc", Entry>>;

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

function fillVerb(names: Declarations, verb: Verb, fields: Fields): void {
  const { question, listUsage, guardUsage, guards } = verb;
  const given = question?.with ?? [];
  const scopeAt = (at: string, forbidden: number) => names.scope(at, forbidden).seeing(given);
  const scope = new Scope(names, listUsage).seeing(given);
  verb.args = (fields.args?.items() ?? []).map((item) => checkVerbArgument(scope, item));
  const locals = verb.args.map(({ local }) => local);
  guardUsage.use(listUsage, listUsage.at);
  scope.usage = guardUsage;
  if (fields.when) guards.push({ test: checkFormula(scope, fields.when, BOOL), reason: null });
  for (const requirement of fields.requires?.items() ?? []) {
    const { that, else: reason } = requirement.fields(["that"], ["else"]);
    guards.push({
      test: checkFormula(scope, that, BOOL),
      reason: reason ? checkTemplate(scopeAt(reason.at, SHOWN).seeing(locals), reason) : null,
    });
  }
  verb.body = checkBlock(scopeAt(guardUsage.at, 0).seeing(locals), fields.do);
  if (!question) return;
  if (fields.text) question.text = checkTemplate(scopeAt(fields.text.at, SHOWN), fields.text);
  question.otherwise = checkBlock(scopeAt(guardUsage.at, 0), fields.otherwise);
}

/**
 * Names all verbs and questions, since any code may ask one or read its values. The function that
 * it gives checks their own code, which needs the types of all else.
 */
export function declareVerbs(names: Declarations, verbs: Entry, questions?: Entry): () => void {
  names.hasQuestions = questions !== undefined;
  for (const [name, entry] of questions?.members() ?? [])
    if (verbs.get(name)) entry.fail(`${name} is both a verb and a question`);
  const entries = byName([...verbs.members(), ...(questions?.members() ?? [])]);
  const declared = entries.map(([name, entry], position): [Verb, Fields] => {
    const isQuestion = !verbs.get(name);
    const fields: Fields = entry.fields([], isQuestion ? QUESTION_KEYS : VERB_KEYS);
    const verb: Verb = {
      name,
      doc: fields.doc?.text(),
      position,
      args: [],
      guards: [],
      listUsage: names.graph.add(entry.at, PURE),
      guardUsage: names.graph.add(entry.at, PURE),
      body: [],
      question: isQuestion
        ? { with: names.argumentsOf(fields.with), text: null, otherwise: [] }
        : null,
    };
    names.verbs.set(name, verb);
    return [verb, fields];
  });
  return () => {
    for (const [verb, fields] of declared) fillVerb(names, verb, fields);
  };
}
