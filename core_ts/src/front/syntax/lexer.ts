/** Splits one string of a spec into tokens. */

import { reject } from "../../runtime/errors.ts";
import { MAX_NESTING } from "../limits.ts";
import { RESERVED } from "../read/entry.ts";

export interface Token {
  /** A `sign` is an operator, a bracket or a reserved word. */
  kind: "name" | "sign" | "int" | "decimal" | "text" | "end";
  text: string;
}

const WORD = /[A-Za-z][A-Za-z0-9_]*/y;
const NUMBER = /(\d[\d_]*)(\.\d+)?([eE][+-]?\d+)?/y;
const SIGN = /==|!=|<=|>=|\+=|-=|\*=|\/\/|[-+*/%<>=()[\]{},.:]/y;
const ESCAPES = new Map([
  ["'", "'"],
  ["\\", "\\"],
  ["n", "\n"],
]);

/** A `line` of a block may hold no line break, and a template's `hole` no comment. */
export type Setting = "line" | "hole" | "string";

export class Lexer {
  readonly tokens: Token[] = [];
  /** How many brackets are open. */
  depth = 0;
  private readonly at: string;
  private readonly setting: Setting;

  constructor(at: string, setting: Setting) {
    this.at = at;
    this.setting = setting;
  }

  add(source: string): this {
    let offset = 0;
    while (offset < source.length) {
      const char = source[offset];
      if (char === " " || char === "\t") offset++;
      else if (char === "\n" || char === "\r") offset = this.lineBreak(source, offset);
      else if (char === "'") offset = this.text(source, offset + 1);
      else if (char === "#" && this.setting !== "hole") offset = this.comment(source, offset);
      else offset = this.token(source, offset);
    }
    return this;
  }

  private lineBreak(source: string, offset: number): number {
    if (this.setting !== "line") return offset + 1;
    if (/[^ \t\r\n]/.test(source.slice(offset))) reject(this.at, "a line holds a line break");
    return source.length;
  }

  private comment(source: string, offset: number): number {
    const length = this.setting === "line" ? source.slice(offset).search(/[\r\n]/) : -1;
    return length < 0 ? source.length : offset + length;
  }

  private text(source: string, start: number): number {
    let text = "";
    let plain = start;
    for (let offset = start; offset < source.length; offset++) {
      const char = source[offset];
      if (char !== "'" && char !== "\\") continue;
      text += source.slice(plain, offset);
      if (char === "'") {
        this.tokens.push({ kind: "text", text });
        return offset + 1;
      }
      text +=
        ESCAPES.get(source[++offset] ?? "") ?? reject(this.at, "the escapes are \\', \\\\ and \\n");
      plain = offset + 1;
    }
    return reject(this.at, "a text is never closed");
  }

  private token(source: string, offset: number): number {
    const match = (pattern: RegExp) => {
      pattern.lastIndex = offset;
      return pattern.exec(source);
    };
    const word = match(WORD)?.[0];
    if (word) return offset + this.push(RESERVED.has(word) ? "sign" : "name", word);
    const number = match(NUMBER);
    if (number) {
      const [whole, digits = "", fraction, exponent] = number;
      if (/^0.|__|_$/.test(digits) || /\w/.test(source[offset + whole.length] ?? "")) {
        reject(this.at, `a badly written number: ${whole}`);
      }
      return offset + this.push(fraction || exponent ? "decimal" : "int", whole);
    }
    const sign =
      match(SIGN)?.[0] ?? reject(this.at, `unexpected ${JSON.stringify(source[offset])}`);
    if (")]}".includes(sign)) this.depth--;
    if ("([{".includes(sign) && ++this.depth > MAX_NESTING) {
      reject(this.at, `brackets nest over ${MAX_NESTING} deep`);
    }
    return offset + this.push("sign", sign);
  }

  private push(kind: Token["kind"], text: string): number {
    this.tokens.push({ kind, text });
    return text.length;
  }
}
