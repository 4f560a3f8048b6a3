/** A value of the flattened spec with its pointer. Reading it as a shape checks that shape. */

import { reject } from "../../runtime/errors.ts";
import type { Json } from "../../runtime/meta.ts";
import { Fraction, type Members, pointer, type Value } from "./json.ts";

const NAME = /^[A-Za-z][A-Za-z0-9_]*$/;
const PATTERNS = {
  name: NAME,
  key: NAME,
  id: /^[A-Za-z0-9_][A-Za-z0-9_.-]*$/,
  title: /^\P{Cc}+$/u,
};

export const RESERVED = new Set(
  "let if elif else for in while break continue return emit choose and or not true false".split(
    " ",
  ),
);

/**
 * A `name` may stand in expressions; a `key` may be a reserved word; an `id` is looser still, and
 * a `title` is any one line.
 */
export type Naming = keyof typeof PATTERNS | "free";

function checkNaming(text: string, naming: Naming, at: string): string {
  if (naming === "free") return text;
  if (!PATTERNS[naming].test(text)) reject(at, `${JSON.stringify(text)} is not a name`);
  if (naming === "name" && RESERVED.has(text)) reject(at, `${text} is a reserved word`);
  return text;
}

export function byName<T>(pairs: Iterable<[string, T]>): [string, T][] {
  return [...pairs].sort(([a], [b]) => (a < b ? -1 : 1));
}

type Fields<Needed extends string, Optional extends string> = Record<Needed, Entry> &
  Partial<Record<Optional | "doc", Entry>>;

export class Entry {
  readonly value: Value;
  readonly at: string;

  constructor(value: Value, at: string) {
    this.value = value;
    this.at = at;
  }

  get isObject(): boolean {
    return this.value instanceof Map;
  }

  fail(message: string): never {
    return reject(this.at, message);
  }

  text(naming: Naming = "free"): string {
    if (typeof this.value !== "string") this.fail("expected a string");
    return checkNaming(this.value, naming, this.at);
  }

  oneOf<T extends string>(choices: readonly T[]): T {
    const text = this.text() as T;
    return choices.includes(text) ? text : this.fail(`expected one of ${choices.join(", ")}`);
  }

  bool(): boolean {
    return typeof this.value === "boolean" ? this.value : this.fail("expected true or false");
  }

  int(least = Number.MIN_SAFE_INTEGER): number {
    if (typeof this.value !== "number") this.fail("expected an int");
    return this.value >= least ? this.value : this.fail(`expected at least ${least}`);
  }

  intOrBool(): number | boolean {
    return typeof this.value === "boolean" ? this.value : this.int();
  }

  real(): number {
    if (!(this.value instanceof Fraction)) return this.int();
    return Number.isFinite(this.value.value) ? this.value.value : this.fail("too large a number");
  }

  items(): Entry[] {
    if (!Array.isArray(this.value)) this.fail("expected an array");
    return this.value.map((item, i) => new Entry(item, pointer(this.at, i)));
  }

  get(key: string): Entry | undefined {
    const value = this.object().get(key);
    return value === undefined ? undefined : new Entry(value, pointer(this.at, key));
  }

  /** In ASCII order. */
  members(naming: Naming = "name"): [string, Entry][] {
    return byName(this.object()).map(([key, value]) => {
      const at = pointer(this.at, key);
      return [checkNaming(key, naming, at), new Entry(value, at)];
    });
  }

  /** An object with fixed keys, which may always have a `doc`. */
  fields<Needed extends string, Optional extends string = never>(
    needed: readonly Needed[],
    optional: readonly Optional[] = [],
  ): Fields<Needed, Optional> {
    const allowed: readonly string[] = [...needed, ...optional, "doc"];
    const fields: Record<string, Entry> = {};
    for (const [key, entry] of this.members("free")) {
      fields[allowed.includes(key) ? key : entry.fail(`unknown key ${JSON.stringify(key)}`)] =
        entry;
    }
    for (const key of needed) if (!fields[key]) this.fail(`${key} is missing`);
    fields.doc?.text();
    return fields as Fields<Needed, Optional>;
  }

  /** The same, where anything but an object is short for the one needed key. */
  shortOr<Needed extends string, Optional extends string>(
    key: Needed,
    optional: readonly Optional[],
  ): Fields<Needed, Optional> {
    if (this.isObject) return this.fields([key], optional);
    return { [key]: this } as unknown as Fields<Needed, Optional>;
  }

  /** Any JSON without fractions or nulls. */
  json(): Json {
    if (Array.isArray(this.value)) return this.items().map((item) => item.json());
    if (typeof this.value === "string") return this.value;
    if (!this.isObject) return this.intOrBool();
    return Object.fromEntries(this.members("free").map(([key, entry]) => [key, entry.json()]));
  }

  private object(): Members {
    return this.value instanceof Map ? this.value : this.fail("expected an object");
  }
}

/** The items of an array whose `id`s must differ. */
export function itemsWithIds(
  list: Entry | undefined,
  naming: Naming = "id",
): [id: string, item: Entry][] {
  const seen = new Set<string>();
  return (list?.items() ?? []).map((item) => {
    const entry = item.get("id") ?? item.fail("id is missing");
    const id = entry.text(naming);
    if (seen.has(id)) entry.fail(`the id ${id} stands twice`);
    seen.add(id);
    return [id, item];
  });
}
