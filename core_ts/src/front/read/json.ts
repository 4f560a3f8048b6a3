/** A strict JSON reader: it keeps what `JSON.parse` would hide, such as duplicate keys and `5.0`. */

import { reject } from "../../runtime/errors.ts";
import { hasLoneSurrogate } from "../../runtime/texts.ts";
import { MAX_FILE_BYTES, MAX_NESTING } from "../limits.ts";

/** A number written with a fraction or an exponent. */
export class Fraction {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

export type Value = null | boolean | number | string | Fraction | Value[] | Members;
export type Members = Map<string, Value>;

export function pointer(parent: string, key: string | number): string {
  if (typeof key === "number" || !/[~/]/.test(key)) return `${parent}/${key}`;
  return `${parent}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

const NUMBER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
const WORDS: [string, Value][] = [
  ["true", true],
  ["false", false],
  ["null", null],
];

class JsonReader {
  private readonly text: string;
  private readonly file: string;
  private readonly path: (string | number)[] = [];
  private offset = 0;

  constructor(text: string, file: string) {
    this.text = text;
    this.file = file;
  }

  document(): Value {
    const value = this.value();
    if (this.peek() !== undefined) this.fail("there is more after the end of the JSON");
    return value;
  }

  private fail(message: string, at = ""): never {
    const line = this.text.slice(0, this.offset).split("\n").length;
    return reject(at, `${this.file}, line ${line}: ${message}`);
  }

  private failHere(message: string): never {
    return this.fail(message, this.path.reduce<string>(pointer, ""));
  }

  private peek(): string | undefined {
    for (;;) {
      const char = this.text[this.offset];
      if (char !== " " && char !== "\n" && char !== "\r" && char !== "\t") return char;
      this.offset++;
    }
  }

  private skip(char: string): boolean {
    const found = this.peek() === char;
    if (found) this.offset++;
    return found;
  }

  private value(): Value {
    const char = this.peek();
    if (char === '"') return this.string();
    if (char === "{" || char === "[") {
      if (this.path.length >= MAX_NESTING) this.failHere(`JSON nests over ${MAX_NESTING} deep`);
      this.offset++;
      return char === "{" ? this.object() : this.array();
    }
    for (const [word, value] of WORDS) {
      if (!this.text.startsWith(word, this.offset)) continue;
      this.offset += word.length;
      return value;
    }
    return this.number();
  }

  private number(): Value {
    NUMBER.lastIndex = this.offset;
    const match = NUMBER.exec(this.text) ?? this.fail("expected a JSON value");
    this.offset = NUMBER.lastIndex;
    const value = Number(match[0]) + 0;
    if (match[1] || match[2]) return new Fraction(value);
    return Number.isSafeInteger(value) ? value : this.failHere("an int is within ±(2^53 - 1)");
  }

  private string(): string {
    const start = this.offset++;
    for (; this.text[this.offset] !== '"'; this.offset++) {
      if (this.offset >= this.text.length) this.fail("a string is never closed");
      if (this.text[this.offset] === "\\") this.offset++;
    }
    const source = this.text.slice(start, ++this.offset);
    let value: string;
    try {
      value = JSON.parse(source);
    } catch {
      this.fail("a string holds a control character or a bad escape");
    }
    if (hasLoneSurrogate(source) || hasLoneSurrogate(value)) this.failHere("a lone surrogate");
    return value;
  }

  private array(): Value[] {
    const items: Value[] = [];
    if (this.skip("]")) return items;
    do {
      this.path.push(items.length);
      items.push(this.value());
      this.path.pop();
    } while (this.skip(","));
    return this.skip("]") ? items : this.fail("expected , or ]");
  }

  private object(): Members {
    const members: Members = new Map();
    if (this.skip("}")) return members;
    do {
      if (this.peek() !== '"') this.fail("expected a key in double quotes");
      const key = this.string();
      if (!this.skip(":")) this.fail("expected :");
      this.path.push(key);
      if (members.has(key)) this.failHere(`the key ${JSON.stringify(key)} stands twice`);
      members.set(key, this.value());
      this.path.pop();
    } while (this.skip(","));
    return this.skip("}") ? members : this.fail("expected , or }");
  }
}

function isOversized(text: string): boolean {
  if (3 * text.length <= MAX_FILE_BYTES) return false;
  let bytes = text.length;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit >= 0x80) bytes += unit < 0x800 || (unit & 0xf800) === 0xd800 ? 1 : 2;
  }
  return bytes > MAX_FILE_BYTES;
}

export function readJson(text: string, file: string): Value {
  return new JsonReader(text, file).document();
}

/** Reads the decoded text of a file, which may start with a byte order mark. */
export function readJsonFile(text: string, file: string): Value {
  if (isOversized(text)) reject("", `${file} is larger than 16 MB`);
  return readJson(text.replace(/^\ufeff/, ""), file);
}
