/** Compiles verbs, the listing and testing of actions, and policies. */

import { READS_STATE } from "../front/effects.ts";
import type { Expr, Verb } from "../front/model.ts";
import { type Code, call, listed, operand, pure } from "./code.ts";
import { compile, compileFormula } from "./expressions.ts";
import { openLoop, openWalk } from "./loops.ts";
import { policyNames } from "./meta.ts";
import { allOf, compileMembership } from "./operators.ts";
import { compileTemplate } from "./showing.ts";
import { compileBlock, handOver, moveParts } from "./statements.ts";
import { type Body, localName, typeText, type Unit } from "./unit.ts";

/** Whether a list is sure to hold no value twice. */
function isDistinct(list: Expr): boolean {
  if (list.kind === "rows") return true;
  if (list.kind === "builtin") return list.name === "range" || list.name === "unique";
  if (list.kind === "list") {
    const values = list.items.map((item) => (item.kind === "literal" ? item.value : null));
    return !values.includes(null) && new Set(values).size === values.length;
  }
  if (list.kind !== "comprehension") return false;
  const [loop, another] = list.clauses.filter((clause) => "source" in clause);
  if (!loop || another || list.item.kind !== "local") return false;
  return (
    list.item.local === loop.index || (list.item.local === loop.item && isDistinct(loop.source))
  );
}

function localsOf(verb: Verb) {
  return verb.args.map(({ local }) => local);
}

/** Names a question's values. `asked` is source text for its place in the queue. */
export function unpackAsked(body: Body, { question }: Verb, asked = "this.firstAsked()"): void {
  if (!question) return;
  body.line(`const $asked = ${asked};`);
  for (const [i, local] of question.with.entries()) {
    const cast = body.unit.ts(` as ${typeText(local.type)}`);
    body.line(`const ${body.declare(local)} = $asked.values[${i}]${cast};`);
  }
}

/** Leaves with `otherwise` unless it is the turn of this verb or question. */
function writeTurnTest(body: Body, verb: Verb, otherwise: string): void {
  const { players, hasQuestions } = body.unit.model;
  if (players) body.line(`if (this.onlooking) return ${otherwise};`);
  const isBarred = verb.question ? `!this.asking(${verb.position})` : "this.asking()";
  if (hasQuestions) body.line(`if (${isBarred}) return ${otherwise};`);
  unpackAsked(body, verb);
}

function memberships(body: Body, verb: Verb): Code[] {
  return verb.args.flatMap(({ local, list }) => {
    body.at = list.at;
    return list.expr.kind === "rows"
      ? []
      : compileMembership(body, pure(localName(local)), list.expr, local.type);
  });
}

function guardCall(verb: Verb): Code[] {
  return verb.guards.length === 0
    ? []
    : [pure(`this.guard$${verb.name}(${listed(localsOf(verb).map(localName))})`)];
}

/** Runs what `found` writes for each legal action of a verb, in order. */
export function writeWalk(body: Body, verb: Verb, found: () => void, none = "return"): void {
  unpackAsked(body, verb);
  for (const { local, list } of verb.args) {
    body.at = list.at;
    body.comment(list.text);
    const loop = { index: null, item: local, source: list.expr };
    if (isDistinct(list.expr)) openLoop(body, loop);
    else {
      openWalk(body, loop, pure(call("unique", compile(body, list.expr), body.site)));
      body.line(`tick(${body.site});`);
    }
  }
  for (const { text } of guardCall(verb))
    body.line(`if (!${text}) ${verb.args.length > 0 ? "continue" : none};`);
  found();
  for (const _ of verb.args) body.close();
}

function writeOption(body: Body, verb: Verb): void {
  body.line(
    `const $offset = this.addOption(${body.unit.site(verb.args.at(-1)?.list.at ?? "/verbs")});`,
  );
  const args = localsOf(verb).map((local): Expr => ({ kind: "local", local, type: local.type }));
  for (const [i, part] of moveParts(body, { verb, args }).entries()) {
    body.line(`this.options[$offset${i > 0 ? ` + ${i}` : ""}] = ${part.text};`);
  }
}

function writeRefusal(body: Body, verb: Verb): void {
  writeTurnTest(body, verb, "null");
  body.line(`if (!${operand(allOf(memberships(body, verb)))}) return null;`);
  for (const { test, reason } of verb.guards) {
    const failed = `!${operand(compileFormula(body, test))}`;
    body.line(`if (${failed}) return ${reason ? compileTemplate(body, reason) : "null"};`);
  }
  body.line("return null;");
}

function hasReasons({ guards }: Verb): boolean {
  return guards.some(({ reason }) => reason);
}

function compileVerb(unit: Unit, verb: Verb): void {
  const { name, doc, guards } = verb;
  const args = localsOf(verb);
  unit.method({ name: `do$${name}`, args, comment: `The verb ${name}. ${doc ?? ""}` }, (body) => {
    unpackAsked(body, verb, "this.leaveQueue()");
    compileBlock(body, verb.body);
  });
  if (guards.length > 0) {
    unit.method({ name: `guard$${name}`, args, returns: "boolean" }, (body) => {
      unpackAsked(body, verb);
      for (const { test } of guards) body.comment(`when ${test.text}`);
      body.line(`return ${allOf(guards.map(({ test }) => compileFormula(body, test))).text};`);
    });
  }
  unit.method({ name: `can$${name}`, args, returns: "boolean" }, (body) => {
    writeTurnTest(body, verb, "false");
    body.line(
      `return ${allOf([pure("!this.over"), ...memberships(body, verb), ...guardCall(verb)]).text};`,
    );
  });
  unit.method({ name: `options$${name}` }, (body) =>
    writeWalk(body, verb, () => writeOption(body, verb)),
  );
  if (hasReasons(verb))
    unit.method({ name: `refusal$${name}`, args, returns: "string | null" }, (body) =>
      writeRefusal(body, verb),
    );
}

/** Writes a method that passes `move` on to the method of its verb. */
function dispatch(
  unit: Unit,
  name: string,
  stem: string,
  verbs: Verb[],
  returns: string,
  otherwise: string,
): void {
  unit.method({ name, returns, overrides: true }, (body) => {
    body.block("switch (this.move[0])", () => {
      for (const verb of verbs) {
        const args = verb.args.map(
          ({ local }, i) =>
            `this.move[${i + 1}]${local.type.kind === "bool" ? " === 1" : unit.ts("!")}`,
        );
        body.line(`case ${verb.position}: return this.${stem}$${verb.name}(${listed(args)});`);
      }
    });
    if (otherwise) body.line(`return ${otherwise};`);
  });
}

/** Where no verb's lists read state, the actions that could ever be legal can be listed once. */
function compileCandidates(unit: Unit): void {
  const verbs = unit.model.verbs.filter(({ question }) => !question);
  if (verbs.some(({ listUsage }) => listUsage.effects & READS_STATE)) return;
  for (const verb of verbs) {
    unit.method({ name: `candidates$${verb.name}` }, (body) =>
      writeWalk(body, { ...verb, guards: [] }, () => writeOption(body, verb)),
    );
  }
  unit.method({ name: "addCandidates", overrides: true }, (body) => {
    for (const { name } of verbs) body.line(`this.candidates$${name}();`);
  });
}

export function compileVerbs(unit: Unit): void {
  const { verbs } = unit.model;
  for (const verb of verbs) compileVerb(unit, verb);
  compileCandidates(unit);
  dispatch(unit, "perform", "do", verbs, "void", "");
  dispatch(unit, "allows", "can", verbs, "boolean", "false");
  if (verbs.some(hasReasons))
    dispatch(unit, "refusalText", "refusal", verbs.filter(hasReasons), "string | null", "null");
  unit.method({ name: "listOptions", overrides: true }, (body) => {
    body.line("this.optionsEnd = 0;");
    for (const { name, position } of verbs.filter(({ question }) => question))
      body.line(`if (this.asking(${position})) return this.options$${name}();`);
    for (const { name } of verbs.filter(({ question }) => !question))
      body.line(`this.options$${name}();`);
  });
}

export function compilePolicies(unit: Unit): void {
  const { policies } = unit.model;
  for (const [name, block] of policies) {
    unit.method(
      { name: `policy$${name}`, returns: "boolean", comment: `The policy ${name}.` },
      (body) => {
        body.bareReturn = "return false;";
        compileBlock(body, block);
        if (!["choose", "handOver"].includes(block.at(-1)?.kind ?? "")) body.line(body.bareReturn);
      },
    );
  }
  unit.method(
    { name: "decide", args: [["$policy", "number"]], returns: "boolean", overrides: true },
    (body) => {
      body.block("switch ($policy)", () => {
        for (const [i, name] of policyNames(unit.model).entries()) {
          body.block(`case ${i}:`, () =>
            handOver(body, name === "default" && !policies.has(name) ? "random" : name),
          );
        }
      });
      body.line("return false;");
    },
  );
}
