/** Compiles what a question has beyond a verb: how it is settled, shown and written. */

import type { Question, Verb } from "../front/model.ts";
import { byName } from "../front/read/entry.ts";
import { INT } from "../front/types.ts";
import { type Case, switchMethod } from "./outputs.ts";
import { compileTemplate } from "./showing.ts";
import { compileBlock } from "./statements.ts";
import { type Body, localName, type Unit } from "./unit.ts";
import { json, objectJson } from "./values.ts";
import { unpackAsked, writeWalk } from "./verbs.ts";

type Asking = Verb & { question: Question };

function compileSettling(unit: Unit, verb: Asking): void {
  const { name, args, question } = verb;
  unit.method({ name: `answerable$${name}`, returns: "boolean" }, (body) => {
    writeWalk(body, verb, () => body.line("return true;"), "return false");
    if (args.length > 0) body.line("return false;");
  });
  unit.method({ name: `otherwise$${name}` }, (body) => {
    unpackAsked(body, verb, "this.leaveQueue()");
    compileBlock(body, question.otherwise);
  });
  unit.method({ name: `settle$${name}`, returns: "boolean" }, (body) => {
    body.line(`const $answerable = this.answerable$${name}();`);
    if (args.length > 0) body.line("if ($answerable) return false;");
    body.line(`this.countSettled(${unit.site(`/questions/${name}`)});`);
    if (args.length === 0) body.line(`if ($answerable) this.do$${name}();`);
    body.line(`if (!$answerable) this.otherwise$${name}();`);
    body.line("return true;");
  });
}

function askedJson(body: Body, verb: Asking): string {
  const { unit } = body;
  const site = unit.site(`/questions/${verb.name}`);
  unpackAsked(body, verb, "$waiting");
  const values = verb.question.with.map((local): [string, string] => [
    local.name,
    json(unit, localName(local), local.type, site),
  ]);
  return objectJson([
    ["name", `"${verb.name}"`],
    ["seat", json(unit, "$asked.seat", INT, site)],
    ["with", `\${${objectJson(byName(values))}}`],
  ]);
}

function askedText(body: Body, verb: Asking): string {
  unpackAsked(body, verb, "$waiting");
  return verb.question.text ? compileTemplate(body, verb.question.text) : "null";
}

export function compileQuestions(unit: Unit): void {
  const questions = unit.model.verbs.filter((verb): verb is Asking => verb.question !== null);
  if (questions.length === 0) return;
  const dispatch = (
    name: string,
    returns: string,
    otherwise: string,
    result: (body: Body, verb: Asking) => string,
  ) => {
    const cases = questions.map((verb): Case => [verb.position, (body) => result(body, verb)]);
    const args: [string, string][] = [["$waiting", "Asked"]];
    switchMethod(unit, { name, args, returns }, "$waiting.verb", cases, otherwise);
  };
  for (const verb of questions) compileSettling(unit, verb);
  dispatch("settleFirst", "boolean", "false", (_, { name }) => `this.settle$${name}()`);
  dispatch("askedJson", "string", '""', askedJson);
  dispatch("askedText", "string | null", "null", askedText);
}
