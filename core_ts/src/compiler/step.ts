/** Compiles what follows a verb in a step: events, rules, goals, bounds and invariants. */

import type { EventDef, Invariant, Rule } from "../front/model.ts";
import { listed, operand, pure, SUMMED } from "./code.ts";
import { compileFormula, own } from "./expressions.ts";
import { isNoted } from "./meta.ts";
import { compileEquality } from "./operators.ts";
import { EACH_SEAT } from "./players.ts";
import { compileBlock } from "./statements.ts";
import { type Body, localName, typeText, type Unit, variableSlot } from "./unit.ts";

const MAX_EVENTS = 1000;

type NumberedRule = [position: number, rule: Rule];

/** Gives names to the arguments of the event in `$emitted`. */
export function unpackEvent(body: Body, event: EventDef): void {
  for (const [i, local] of event.args.entries()) {
    body.line(
      `const ${body.declare(local)} = $emitted.args[${i}]${body.unit.ts(` as ${typeText(local.type)}`)};`,
    );
  }
}

function compileEmit(unit: Unit, { name, args, position }: EventDef, isAwaited: boolean): void {
  unit.method({ name: `emit$${name}`, args: [...args, ["$site", "number"]] }, (body) => {
    body.line(`if (++this.emitted > ${MAX_EVENTS}) fault("limit", $site);`);
    const push = `this.queue.push({ event: ${position}, args: [${listed(args.map(localName))}] });`;
    body.line(isAwaited ? push : `if (this.recording) ${push}`);
  });
}

function writeRules(body: Body, rules: NumberedRule[], cause: string, afterEach: string): void {
  for (const [position, { id, on, when, stop }] of rules) {
    body.comment(`rule ${id}${when ? `, when ${when.text}` : ""}`);
    const test = when ? compileFormula(body, when).text : "true";
    body.block(`if (this.tried(${position}, ${cause}, ${test}))`, () => {
      body.line(`this.rule$${position}(${listed(on?.args.map(localName) ?? [])});`);
      if (afterEach) body.line(afterEach);
      if (stop) body.line("return;");
    });
  }
}

function compileDrain(unit: Unit, awaited: Map<EventDef, NumberedRule[]>): void {
  for (const [event, rules] of awaited) {
    unit.method({ name: `on$${event.name}`, args: [["$emitted", "Emitted"]] }, (body) => {
      unpackEvent(body, event);
      writeRules(body, rules, "$emitted", "");
    });
  }
  const comment = "Tries the rules for each event from this position on; gives the next position.";
  unit.method(
    { name: "drain", args: [["$next", "number"]], returns: "number", comment, overrides: true },
    (body) => {
      body.block("for (; $next < this.queue.length; $next++)", () => {
        body.line(`const $emitted = this.queue[$next]${unit.ts("!")};`);
        body.block("switch ($emitted.event)", () => {
          for (const { name, position } of awaited.keys())
            body.line(`case ${position}: this.on$${name}($emitted); break;`);
        });
      });
      body.line("return $next;");
    },
  );
}

function compileRules(unit: Unit): void {
  const plain: NumberedRule[] = [];
  const awaited = new Map<EventDef, NumberedRule[]>();
  for (const [position, rule] of unit.model.rules.entries()) {
    const { id, on, doc } = rule;
    if (on && !awaited.has(on)) awaited.set(on, []);
    (on ? awaited.get(on) : plain)?.push([position, rule]);
    const signature = {
      name: `rule$${position}`,
      args: on?.args ?? [],
      comment: `The rule ${id}. ${doc ?? ""}`,
    };
    unit.method(signature, (body) => compileBlock(body, rule.body));
  }
  for (const event of unit.model.events) compileEmit(unit, event, awaited.has(event));
  if (awaited.size > 0) compileDrain(unit, awaited);
  const { rules, hasQuestions } = unit.model;
  if (rules.length === 0 && !hasQuestions) return;
  const handle = hasQuestions ? "this.settleQuestions" : awaited.size > 0 ? "this.drain" : null;
  unit.method({ name: "tryRules" }, (body) => {
    if (handle) body.line(`${plain.length > 0 ? "let $next = " : ""}${handle}(0);`);
    writeRules(body, plain, "null", handle ? `$next = ${handle}($next);` : "");
  });
}

function writeSettling(body: Body): void {
  const { rules, goals, players, hasQuestions } = body.unit.model;
  if (rules.length > 0 || hasQuestions) body.line("this.tryRules();");
  for (const { id, when, won } of goals) {
    body.comment(`goal ${id}, when ${when.text}`);
    body.block(`if (${compileFormula(body, when).text})`, () => {
      const { text } = compileFormula(body, won);
      if (players) {
        body.line(`const $winners${body.unit.annotation("number[]")} = [];`);
        body.line(`${EACH_SEAT} if (${text}) $winners.push(this.me);`);
        body.line("this.winners = $winners;");
      }
      body.line(`this.won = ${players ? "$winners[0] === 0" : text};`);
      body.line("this.over = true;");
      body.line(`this.goal = ${JSON.stringify(id)};`);
      if (hasQuestions) body.line("this.questions = [];");
      body.line("return;");
    });
  }
}

function writeInvariant(body: Body, { name, at, kind, value }: Invariant): void {
  const failure = `fault("invariant", ${body.unit.site(at)});`;
  body.comment(`invariant ${name}, ${kind} ${value.text}`);
  const code = compileFormula(body, value);
  if (kind === "always" || kind === "never") {
    body.line(`if (${kind === "never" ? code.text : `!${operand(code)}`}) ${failure}`);
    return;
  }
  const { type } = value.expr;
  const noted = pure(`this.noted$${name}`);
  const now = body.keep(code, type);
  if (kind === "conserved") {
    body.line(`if ($anew) ${noted.text} = ${own(body, now, type).text};`);
    body.line(`else if (${compileEquality(body, now, noted, type, true).text}) ${failure}`);
  } else {
    body.line(
      `if (!$anew && ${now.text} ${kind === "never_falls" ? "<" : ">"} ${noted.text}) ${failure}`,
    );
    body.line(`${noted.text} = ${now.text};`);
  }
}

function writeVerifying(body: Body): void {
  const { unit } = body;
  if (unit.model.players) body.line("this.checkSeats();");
  for (const variable of unit.model.variables) {
    for (const [bound, operator] of [
      [variable.min, "<"],
      [variable.max, ">"],
    ] as const) {
      if (!bound) continue;
      const test = `this.${variableSlot(variable)} ${operator} ${operand(compileFormula(body, bound), SUMMED)}`;
      body.line(`if (${test}) fault("bounds", ${unit.site(`/resources/${variable.name}`)});`);
    }
  }
  for (const invariant of unit.model.invariants) writeInvariant(body, invariant);
}

export function compileStep(unit: Unit): void {
  const { setup, invariants } = unit.model;
  unit.method({ name: "setup", overrides: true }, (body) => compileBlock(body, setup));
  compileRules(unit);
  unit.method({ name: "settle", overrides: true }, writeSettling);
  unit.method({ name: "verify", args: [["$anew", "boolean"]], overrides: true }, writeVerifying);
  unit.method({ name: "renewNoted", overrides: true }, (body) => {
    for (const { name, value } of invariants.filter(isNoted)) {
      body.line(
        `this.noted$${name} = ${own(body, compileFormula(body, value), value.expr.type).text};`,
      );
    }
  });
}
