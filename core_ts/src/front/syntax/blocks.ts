/** Parses a block: joins continued lines, nests them by indentation, and reads each statement. */

import { reject } from "../../runtime/errors.ts";
import { MAX_NESTING } from "../limits.ts";
import type { Entry } from "../read/entry.ts";
import { Lexer } from "./lexer.ts";
import { Parser } from "./parser.ts";
import type { BranchSyntax, Line, StatementSyntax, StatementTerm } from "./tree.ts";

const ASSIGNMENTS = ["=", "+=", "-=", "*="] as const;

interface SourceLine extends Line {
  indent: string;
  parser: Parser;
}

function sourceLines(block: Entry): SourceLine[] {
  const entries = typeof block.value === "string" ? [block] : block.items();
  const lines: SourceLine[] = [];
  for (let i = 0; i < entries.length; i++) {
    const { at } = entries[i] as Entry;
    const first = (entries[i] as Entry).text();
    const lexer = new Lexer(at, "line").add(first);
    let text = first.trim();
    while (lexer.depth > 0) {
      const next = entries[++i]?.text() ?? reject(at, "a bracket is never closed");
      lexer.add(next);
      text += ` ${next.trim()}`;
    }
    if (lexer.tokens.length === 0) continue;
    const indent = /^[ \t]*/.exec(first)?.[0] ?? "";
    lines.push({ at, text, indent, parser: new Parser(lexer.tokens, at) });
  }
  return lines;
}

function checkIndents(lines: SourceLine[]): void {
  const unit = lines.find(({ indent }) => indent !== "")?.indent[0];
  for (const { indent, at } of lines) {
    if (indent.includes(unit === " " ? "\t" : " "))
      reject(at, "indent with spaces or tabs, not both");
  }
}

function simpleStatement(parser: Parser): StatementTerm {
  const word = parser.skipOneOf(["let", "break", "continue", "return", "emit", "choose"]);
  if (word === "break" || word === "continue") return { kind: word };
  if (word === "return") return { kind: word, value: parser.isDone ? null : parser.expression() };
  if (word === "emit" || word === "choose") return { kind: word, call: parser.expression() };
  if (word === "let") {
    const name = parser.name();
    const type = parser.skip(":") ? parser.type() : null;
    parser.expect("=");
    return { kind: word, name, type, value: parser.expression() };
  }
  if (parser.skipWord("ask", true)) {
    const call = parser.expression();
    return { kind: "ask", call, seat: parser.skipWord("of") ? parser.expression() : null };
  }
  const target = parser.expression();
  const operator = parser.skipOneOf(ASSIGNMENTS);
  if (operator) return { kind: "assign", target, operator, value: parser.expression() };
  return target.kind === "call"
    ? { kind: "call", call: target }
    : parser.fail("a call or an assignment");
}

class BlockParser {
  private readonly lines: SourceLine[];
  private position = 0;

  constructor(lines: SourceLine[]) {
    this.lines = lines;
  }

  whole(): StatementSyntax[] {
    const statements = this.statements(0);
    const stray = this.lines[this.position];
    return stray ? reject(stray.at, "this line's indentation matches no line above") : statements;
  }

  /** All that follow at the indentation of the next line. */
  private statements(depth: number): StatementSyntax[] {
    const statements: StatementSyntax[] = [];
    const indent = this.lines[this.position]?.indent;
    for (let line = this.next(indent); line; line = this.next(indent)) {
      statements.push({ ...this.statement(line, depth), at: line.at, text: line.text });
    }
    return statements;
  }

  /** Takes the next line if it has this indentation, and starts with `word` if that is given. */
  private next(indent: string | undefined, word?: string): SourceLine | null {
    const line = this.lines[this.position];
    if (!line || line.indent !== indent || (word && !line.parser.skip(word))) return null;
    this.position++;
    return line;
  }

  private statement(line: SourceLine, depth: number): StatementTerm {
    const { parser } = line;
    if (parser.skip("if")) return this.branches(line, depth);
    if (parser.skip("for"))
      return { kind: "for", loop: parser.loop(), body: this.body(line, depth) };
    if (!parser.skip("while")) return parser.finish(simpleStatement(parser));
    const test = parser.expression();
    parser.name("limit");
    return { kind: "while", test, limit: parser.expression(), body: this.body(line, depth) };
  }

  private branches(first: SourceLine, depth: number): StatementTerm {
    const branches: BranchSyntax[] = [];
    for (let line: SourceLine | null = first; line; line = this.next(first.indent, "elif")) {
      const { at, text, parser } = line;
      branches.push({ at, text, test: parser.expression(), body: this.body(line, depth) });
    }
    const last = this.next(first.indent, "else");
    return { kind: "if", branches, otherwise: last && this.body(last, depth) };
  }

  private body({ at, indent, parser }: SourceLine, depth: number): StatementSyntax[] {
    parser.expect(":");
    if (depth >= MAX_NESTING) reject(at, `blocks nest over ${MAX_NESTING} deep`);
    if (!parser.isDone) return [{ ...parser.finish(simpleStatement(parser)), at, text: "" }];
    const nextIndent = this.lines[this.position]?.indent ?? "";
    if (nextIndent.length <= indent.length) reject(at, "an indented line must follow");
    return this.statements(depth + 1);
  }
}

export function parseBlock(block: Entry): StatementSyntax[] {
  const lines = sourceLines(block);
  checkIndents(lines);
  return new BlockParser(lines).whole();
}
