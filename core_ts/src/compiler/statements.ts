/** Compiles blocks. */

import type { ActionExpr, Block, Expr, Statement, StatementOf } from "../front/model.ts";
import type { ArithmeticOperator } from "../front/syntax/tree.ts";
import { INT, isCompound } from "../front/types.ts";
import { placeRoot, unhandled } from "../front/walk.ts";
import { positionIn } from "../game/values.ts";
import { compileExtension, isNested, runFirst } from "./calls.ts";
import { type Code, call, isSimple, listed, operand, pure, quote, risky } from "./code.ts";
import { isStatic } from "./constants.ts";
import { compile, held, isPath, own, owned } from "./expressions.ts";
import { openLoop } from "./loops.ts";
import { policyNames } from "./meta.ts";
import { applyOperator } from "./operators.ts";
import type { Body } from "./unit.ts";
import { spoils, writtenAfter, writtenByBlock, writtenByCall } from "./writes.ts";

type Later = ReturnType<ReturnType<typeof writtenAfter>>;

function compileLet(body: Body, { local, value }: StatementOf<"let">, later: Later): void {
  const changes = later.has(local);
  let code = changes && isStatic(value) ? owned(body, value) : compile(body, value);
  if (changes || spoils(later, code.shares)) code = own(body, code, local.type);
  if (code.shares) body.sharing.set(local, code.shares);
  body.line(`${changes ? "let" : "const"} ${body.declare(local)} = ${code.text};`);
}

/** Finds a place, checking its indexes. With `twice`, the text that it gives may be repeated. */
function findPlace(body: Body, place: Expr, twice: boolean): string {
  if (place.kind !== "field" && place.kind !== "index") return compile(body, place).text;
  let holder = compile(body, place.target);
  const isList = place.target.type.kind === "list";
  if ((twice || isList) && !isSimple(holder)) holder = body.keep(holder, place.target.type);
  if (place.kind === "field") return `${operand(holder)}.${place.name}`;
  let index = compile(body, place.index);
  if (isList) index = risky(call("within", index, `${holder.text}.length`, body.site));
  if (twice && !isSimple(index)) index = body.keep(index, INT);
  return `${operand(holder)}[${index.text}]`;
}

/** The `ys` of `xs = xs + ys`, which can be added in place. */
function addedTo(place: Expr, value: Expr): Expr | undefined {
  if (value.kind !== "arithmetic" || value.rest.length > 1) return undefined;
  const { first } = value;
  const isSame =
    (first.kind === "local" && place.kind === "local" && first.local === place.local) ||
    (first.kind === "variable" && place.kind === "variable" && first.variable === place.variable);
  return isSame ? value.rest[0]?.operand : undefined;
}

function compileAssign(body: Body, { place, operator, value }: StatementOf<"assign">): void {
  const { unit } = body;
  const { type } = place;
  const added = operator === "+=" ? value : addedTo(place, value);
  if (added && type.kind === "list") {
    body.line(`${compileExtension(body, place, added).text};`);
    return;
  }
  let code = owned(body, value);
  if (isNested(place)) code = held(body, code, type);
  const isBare = place === placeRoot(place);
  const mustRunFirst = isBare
    ? operator !== "=" && writtenByCall(unit, value).length > 0
    : !code.quiet;
  if (mustRunFirst) code = body.keep(code, type);
  const target = findPlace(body, place, operator !== "=");
  if (operator !== "=") {
    const before = pure(place.kind === "index" ? target + unit.ts("!") : target);
    code = applyOperator(body, before, operator[0] as ArithmeticOperator, code, type);
  }
  if (unit.ledger && place.kind === "variable" && place.variable.resource) {
    code = body.keep(code, INT);
    book(body, place.variable.name, target, code.text);
  }
  body.line(`${target} = ${code.text};`);
}

function compileIf(body: Body, { branches, otherwise }: StatementOf<"if">): void {
  const label = body.mayNest(branches.length) ? null : `branches${body.newName()}`;
  if (label) body.open(`${label}:`);
  for (const [i, branch] of branches.entries()) {
    body.at = branch.at;
    const head = `if (${compile(body, branch.test).text})`;
    if (i === 0 || label) body.open(head);
    else body.close(`else ${head}`);
    compileBlock(body, branch.body);
    if (!label) continue;
    body.line(`break ${label};`);
    body.close();
  }
  if (otherwise && !label) body.close("else");
  compileBlock(body, otherwise ?? []);
  body.close();
}

function compileWhile(body: Body, statement: StatementOf<"while">): void {
  const left = body.newName();
  const limit = compile(body, statement.limit).text;
  const { site } = body;
  body.block(
    `for (let ${left}${body.unit.annotation(INT)} = ${limit}; ${compile(body, statement.test).text}; ${left}--)`,
    () => {
      body.line(`if (${left} <= 0) fault("limit", ${site});`);
      body.line(`tick(${site});`);
      compileBlock(body, statement.body);
    },
  );
}

/** Nothing is copied here: a local's own value moves out, and the caller copies what it must. */
function compileReturn(body: Body, value: Expr): void {
  const code = compile(body, value);
  const root = isPath(value) ? placeRoot(value) : null;
  const moves = root?.kind === "local" && root.local.changeable && !body.sharing.has(root.local);
  body.results.push(moves ? { ...code, shares: null } : code);
  body.line(`return ${code.text};`);
}

/** An action's arguments as the numbers that a move holds. */
export function moveParts(body: Body, { verb, args }: ActionExpr): Code[] {
  const codes = args.map((arg) => {
    const code = compile(body, arg);
    return arg.type.kind === "bool" ? pure(`${operand(code)} ? 1 : 0`) : code;
  });
  return [pure(String(verb.position)), ...codes];
}

export function handOver(body: Body, policy: string): void {
  const { model } = body.unit;
  if (!model.policies.has(policy)) body.line(`return this.chooseListed(${policy === "random"});`);
  else {
    body.line(`this.chooser = ${positionIn(policyNames(model), policy)};`);
    body.line(`return this.policy$${policy}();`);
  }
}

/** The arguments of an event or a question, which outlive the statement. */
function keptArguments(body: Body, args: Expr[]): Code[] {
  return runFirst(body, args).map((arg) =>
    isCompound(arg.type) ? held(body, owned(body, arg), arg.type) : compile(body, arg),
  );
}

function compileAsk(body: Body, { question, args, seat }: StatementOf<"ask">): void {
  const values = `[${listed(keptArguments(body, args))}]`;
  const asked = seat ? compile(body, seat) : "this.me";
  body.line(`${call("this.ask", question.position, values, asked, body.site)};`);
}

function compileStatement(body: Body, statement: Statement, later: Later): void {
  switch (statement.kind) {
    case "let":
      compileLet(body, statement, later);
      break;
    case "assign":
      compileAssign(body, statement);
      break;
    case "if":
      compileIf(body, statement);
      break;
    case "for":
      openLoop(body, statement.loop, writtenByBlock(body.unit, statement.body));
      compileBlock(body, statement.body);
      body.close();
      break;
    case "while":
      compileWhile(body, statement);
      break;
    case "break":
    case "continue":
      body.line(`${statement.kind};`);
      break;
    case "return":
      if (statement.value) compileReturn(body, statement.value);
      else body.line(body.bareReturn);
      break;
    case "emit": {
      const args = keptArguments(body, statement.args);
      body.line(`this.emit$${statement.event.name}(${listed([...args, body.site])});`);
      break;
    }
    case "ask":
      compileAsk(body, statement);
      break;
    case "choose":
      for (const [i, part] of moveParts(body, statement.action).entries())
        body.line(`this.move[${i}] = ${part.text};`);
      body.line("return true;");
      break;
    case "handOver":
      handOver(body, statement.policy);
      break;
    case "call":
      body.line(`${compile(body, statement.call).text};`);
      break;
    default:
      unhandled(statement);
  }
}

export function compileBlock(body: Body, block: Block): void {
  const after = writtenAfter(body.unit, block);
  for (const [position, statement] of block.entries()) {
    body.at = statement.at;
    body.comment(statement.text);
    compileStatement(body, statement, after(position));
  }
}

/** Adds a change to its site's gains or losses. A call for each would halve the speed of a run. */
function book(body: Body, resource: string, before: string, after: string): void {
  const gains = 2 * Number(body.site);
  const tell = `this.bookkeeper?.book(${quote(resource)}, ${before}, ${after}, ${body.site})`;
  const add = (flow: number, more: string, less: string) =>
    `const sum = this.flows[${flow}] + (${more} - (${less})); ` +
    `if (sum <= ${Number.MAX_SAFE_INTEGER}) this.flows[${flow}] = sum; else ${tell};`;
  const [gain, loss] = [add(gains, after, before), add(gains + 1, before, after)];
  body.line(`if (${after} >= ${before}) { ${gain} } else { ${loss} }`);
}
