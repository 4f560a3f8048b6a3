/** Parses expressions, types and declarations. */

import { reject } from "../../runtime/errors.ts";
import { MAX_NESTING } from "../limits.ts";
import type { Entry } from "../read/entry.ts";
import { Lexer, type Setting, type Token } from "./lexer.ts";
import type {
  ArithmeticOperator,
  ComparisonOperator,
  Link,
  LoopSyntax,
  Syntax,
  Term,
  TypeSyntax,
} from "./tree.ts";

const END: Token = { kind: "end", text: "the end" };
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">=", "in"] as const;

function tallest(parts: Syntax[]): number {
  return parts.reduce((height, part) => Math.max(height, part.height), 0);
}

export class Parser {
  private readonly tokens: Token[];
  private readonly at: string;
  private position = 0;

  constructor(tokens: Token[], at: string) {
    this.tokens = tokens;
    this.at = at;
  }

  get isDone(): boolean {
    return this.position >= this.tokens.length;
  }

  fail(wanted: string): never {
    const { kind, text } = this.peek();
    return reject(this.at, `expected ${wanted}, found ${kind === "text" ? "a text" : text}`);
  }

  sees(sign: string, ahead = 0): boolean {
    const { kind, text } = this.peek(ahead);
    return kind === "sign" && text === sign;
  }

  skip(sign: string): boolean {
    const found = this.sees(sign);
    if (found) this.position++;
    return found;
  }

  skipOneOf<Sign extends string>(signs: readonly Sign[]): Sign | undefined {
    return signs.find((sign) => this.skip(sign));
  }

  /** Takes a word that is not reserved. With `beforeName`, only if a name follows it. */
  skipWord(word: string, beforeName = false): boolean {
    const { kind, text } = this.peek();
    const found = kind === "name" && text === word && (!beforeName || this.peek(1).kind === "name");
    if (found) this.position++;
    return found;
  }

  expect(sign: string): void {
    if (!this.skip(sign)) this.fail(sign);
  }

  /** Gives `result`, once nothing is left. */
  finish<T>(result: T): T {
    return this.isDone ? result : this.fail("the end");
  }

  /** Any name, or just the word `only`. */
  name(only?: string): string {
    const { kind, text } = this.peek();
    if (kind !== "name" || (only ?? text) !== text) this.fail(only ?? "a name");
    this.position++;
    return text;
  }

  type(): TypeSyntax {
    if (this.skip("[")) return this.closing("]", { kind: "list", item: this.type() });
    if (!this.skip("{")) return { kind: "named", name: this.name() };
    const table = this.name();
    this.expect(":");
    return this.closing("}", { kind: "map", table, item: this.type() });
  }

  /** Inside a comprehension the source stops before an `if`. */
  loop(inComprehension = false): LoopSyntax {
    const first = this.name();
    const second = this.skip(",") ? this.name() : null;
    this.expect("in");
    const source = inComprehension ? this.logic("or") : this.expression();
    return { index: second === null ? null : first, item: second ?? first, source };
  }

  expression(): Syntax {
    const branches: { test: Syntax; value: Syntax }[] = [];
    let value = this.logic("or");
    while (this.skip("if")) {
      branches.push({ test: this.logic("or"), value });
      this.expect("else");
      value = this.logic("or");
    }
    if (branches.length === 0) return value;
    const parts = [value, ...branches.flatMap((branch) => [branch.test, branch.value])];
    return this.node({ kind: "conditional", branches, otherwise: value }, tallest(parts));
  }

  private peek(ahead = 0): Token {
    return this.tokens[this.position + ahead] ?? END;
  }

  private closing<T>(sign: string, result: T): T {
    this.expect(sign);
    return result;
  }

  private node(term: Term, height: number): Syntax {
    if (height > MAX_NESTING) reject(this.at, `an expression nests over ${MAX_NESTING} deep`);
    return Object.assign(term, { height });
  }

  private logic(operator: "and" | "or"): Syntax {
    const operand = () => (operator === "or" ? this.logic("and") : this.prefixed("not"));
    const first = operand();
    if (!this.sees(operator)) return first;
    const operands = [first];
    while (this.skip(operator)) operands.push(operand());
    return this.node({ kind: "logic", operator, operands }, tallest(operands));
  }

  private prefixed(sign: "not" | "-"): Syntax {
    let times = 0;
    while (this.skip(sign)) times++;
    let operand = sign === "not" ? this.comparison() : this.postfixed();
    for (; times > 0; times--) {
      operand = this.node({ kind: sign === "not" ? "not" : "negate", operand }, operand.height + 1);
    }
    return operand;
  }

  private comparisonOperator(): ComparisonOperator | undefined {
    if (!(this.sees("not") && this.sees("in", 1))) return this.skipOneOf(COMPARISONS);
    this.position += 2;
    return "not in";
  }

  private comparison(): Syntax {
    const first = this.arithmetic(true);
    const rest = this.links(
      () => this.comparisonOperator(),
      () => this.arithmetic(true),
    );
    return rest.length === 0 ? first : this.chain({ kind: "comparison", first, rest });
  }

  private arithmetic(isSum: boolean): Syntax {
    const operand = () => (isSum ? this.arithmetic(false) : this.prefixed("-"));
    const first = operand();
    const operators: ArithmeticOperator[] = isSum ? ["+", "-"] : ["*", "//", "%", "/"];
    const rest = this.links(() => this.skipOneOf(operators), operand);
    return rest.length === 0 ? first : this.chain({ kind: "arithmetic", first, rest });
  }

  private links<Operator>(next: () => Operator | undefined, operand: () => Syntax) {
    const links: Link<Operator, Syntax>[] = [];
    for (let operator = next(); operator; operator = next()) {
      links.push({ operator, operand: operand() });
    }
    return links;
  }

  private chain(term: Extract<Term, { first: Syntax }>): Syntax {
    return this.node(term, tallest([term.first, ...term.rest.map(({ operand }) => operand)]));
  }

  private postfixed(): Syntax {
    let target = this.atom();
    for (;;) {
      if (this.skip(".")) {
        target = this.node({ kind: "attribute", target, name: this.name() }, target.height + 1);
      } else if (this.skip("[")) {
        const index = this.closing("]", this.expression());
        target = this.node(
          { kind: "index", target, index },
          Math.max(target.height + 1, index.height),
        );
      } else if (this.skip("(")) target = this.call(target);
      else return target;
    }
  }

  private call(callee: Syntax): Syntax {
    if (callee.kind !== "name" && callee.kind !== "attribute") {
      reject(this.at, "only a name or x.name can be called");
    }
    const args: Syntax[] = [];
    const names: (string | null)[] = [];
    while (!this.skip(")")) {
      names.push(this.sees("=", 1) ? this.closing("=", this.name()) : null);
      args.push(this.expression());
      if (!this.sees(")")) this.expect(",");
    }
    return this.node({ kind: "call", callee, args, names }, tallest([callee, ...args]));
  }

  private atom(): Syntax {
    if (this.skip("(")) return this.closing(")", this.expression());
    if (this.skip("[")) return this.list();
    const truth = this.skipOneOf(["true", "false"]);
    if (truth) return this.node({ kind: "literal", value: truth === "true" }, 0);
    const { kind, text } = this.peek();
    if (kind === "sign" || kind === "end") this.fail("an expression");
    this.position++;
    if (kind === "name") return this.node({ kind, name: text }, 0);
    if (kind === "text") return this.node({ kind: "literal", value: text }, 0);
    const value = Number(text.replaceAll("_", ""));
    if (kind === "decimal") return this.node({ kind, value }, 0);
    if (!Number.isSafeInteger(value)) reject(this.at, "an int is at most 2^53 - 1");
    return this.node({ kind: "literal", value }, 0);
  }

  private list(): Syntax {
    const items: Syntax[] = [];
    while (!this.skip("]")) {
      const item = this.expression();
      if (items.length === 0 && this.sees("for")) return this.comprehension(item);
      items.push(item);
      if (!this.sees("]")) this.expect(",");
    }
    return this.node({ kind: "list", items }, tallest(items));
  }

  private comprehension(item: Syntax): Syntax {
    const clauses: (LoopSyntax | { test: Syntax })[] = [];
    while (!this.skip("]")) {
      if (this.skip("for")) clauses.push(this.loop(true));
      else clauses.push(this.skip("if") ? { test: this.logic("or") } : this.fail("for, if or ]"));
    }
    const loops = clauses.filter((clause) => "source" in clause).length;
    const parts = clauses.map((clause) => ("source" in clause ? clause.source : clause.test));
    return this.node(
      { kind: "comprehension", item, clauses },
      tallest([item, ...parts]) + loops - 1,
    );
  }
}

export function parserOf(source: string, at: string, setting: Setting = "string"): Parser {
  return new Parser(new Lexer(at, setting).add(source).tokens, at);
}

/** Parses the whole of a string of the spec by one rule. */
export function parseEntry<T>(entry: Entry, rule: (parser: Parser) => T): T {
  const parser = parserOf(entry.text(), entry.at);
  return parser.finish(rule(parser));
}

/** A string, or a JSON int or bool. */
export function parseExpression(entry: Entry): Syntax {
  if (typeof entry.value === "string") return parseEntry(entry, (parser) => parser.expression());
  return { kind: "literal", value: entry.intOrBool(), height: 0 };
}

export interface Declaration {
  name: string;
  type: TypeSyntax;
  value: Syntax | null;
}

/** `name: type = value`, or without the name where that is given. The value is optional. */
export function parseDeclaration(entry: Entry, givenName?: string): Declaration {
  return parseEntry(entry, (parser) => {
    const name = givenName ?? parser.name();
    if (givenName === undefined) parser.expect(":");
    return { name, type: parser.type(), value: parser.skip("=") ? parser.expression() : null };
  });
}
