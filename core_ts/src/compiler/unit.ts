/** The program being written: its declarations, its methods, and what is known of each routine. */

import type { Constant, Local, Model, Routine, Ty, Variable } from "../front/model.ts";
import * as runtime from "../runtime/index.ts";
import { type Code, commented, pure, quote, quoteReadably, type Root } from "./code.ts";

/** Names that a local cannot keep. Names of the compiler's own all hold a `$`. */
const TAKEN = new Set([
  ...Object.keys(runtime),
  ..."arguments async await case catch class const debugger default delete do enum eval export extends finally function implements import instanceof interface new null package private protected public require static super switch this throw try typeof undefined var void with yield Array Infinity JSON Math NaN Number String".split(
    " ",
  ),
]);

const MAX_NESTED_LINKS = 8;
const SHALLOW = 12;

export interface CompileOptions {
  /** Write TypeScript with comments, and leave out what only tools need: scenarios and the view. */
  typed?: boolean;
  /** Tell the machine's bookkeeper of each change to a resource. */
  ledger?: boolean;
}

/** What callers need to know of a routine. */
export interface Summary {
  quiet: boolean;
  /** The state that it changes. */
  writes: Root[];
  /** The state that its result shares, or null if the result is the caller's own. */
  shares: Root[] | null;
  sharesArguments: boolean;
  /** How many calls one call of it makes, since the meter last counted one. */
  calls: number;
}

export function localName({ name }: Local): string {
  return TAKEN.has(name) ? `${name}$` : name;
}

export function variableSlot({ prefix, name }: Variable): string {
  return `${prefix}$${name}`;
}

export function routineName({ kind, name }: Routine): string {
  return `${kind === "perceived" ? kind : ""}$${name.replace(".", "$")}`;
}

export function typeText(type: Ty): string {
  switch (type.kind) {
    case "list":
    case "map":
      return `${typeText(type.item)}[]`;
    case "record":
      return `$${type.name}`;
    default:
      return {
        int: "number",
        real: "number",
        row: "number",
        bool: "boolean",
        text: "string",
        undecided: "never",
        nothing: "void",
      }[type.kind];
  }
}

export class Unit {
  readonly model: Model;
  readonly typed: boolean;
  readonly ledger: boolean;
  readonly pointers = new Map<string, number>();
  /** What stands before the class. */
  readonly declarations: string[] = [];
  readonly methods: string[] = [];
  /** The fields of the class, with their types. */
  readonly fields = new Map<string, string>();
  readonly summaries = new Map<Routine, Summary>();
  /** The field that holds each constant that is too much to write in place. */
  readonly slots = new Map<Constant, string>();
  private readonly helpers = new Map<string, string>();
  private lastNumber = 0;

  constructor(model: Model, options: CompileOptions) {
    this.model = model;
    this.typed = options.typed ?? false;
    this.ledger = options.ledger ?? false;
  }

  site(at: string): number {
    const site = this.pointers.get(at) ?? this.pointers.size;
    this.pointers.set(at, site);
    return site;
  }

  /** Text that only TypeScript has. */
  ts(text: string): string {
    return this.typed ? text : "";
  }

  literal(text: string): string {
    return this.typed ? quoteReadably(text) : quote(text);
  }

  annotation(type: Ty | string): string {
    return this.typed ? `: ${typeof type === "string" ? type : typeText(type)}` : "";
  }

  numbered(stem: string): string {
    return `${stem}$${++this.lastNumber}`;
  }

  /** Declares something the first time that its key is asked for, and gives its name. */
  once(key: string, name: () => string, declare: (name: string) => string): string {
    let known = this.helpers.get(key);
    if (known === undefined) {
      known = name();
      this.helpers.set(key, known);
      const declaration = declare(known);
      if (declaration) this.declarations.push(declaration);
    }
    return known;
  }

  /** Adds a method to the class; `write` fills its body. */
  method(signature: Signature, write: (body: Body) => void): void {
    const body = new Body(this);
    write(body);
    this.methods.push(body.asMethod(signature));
  }
}

export interface Signature {
  name: string;
  /** Locals of the spec, or the compiler's own as a name and a type. */
  args?: (Local | [name: string, type: string])[];
  returns?: Ty | string;
  /** Whether Machine declares it. */
  overrides?: boolean;
  comment?: string | undefined;
}

/** The statements of one method. */
export class Body {
  readonly unit: Unit;
  /** The pointer of the line or expression being compiled. */
  at = "";
  /** What each compound local shares. A local that owns its value shares itself. */
  readonly sharing: Map<Local, Root[]>;
  /** The locals that have been declared here, and all that have been read. */
  readonly declared = new Set<Local>();
  readonly read = new Set<Local>();
  /** Source text that has been compared, and whose type TypeScript may thus have narrowed. */
  readonly compared = new Set(["self"]);
  readonly results: Code[] = [];
  /** What a bare `return` gives. */
  bareReturn = "return;";
  calls = 0;
  /** How many blocks and expressions enclose what is being compiled. */
  depth = 0;
  private readonly lines: string[] = [];
  private readonly temporaries: string[] = [];
  private indent = "    ";
  private lastNumber = 0;

  constructor(unit: Unit, outer?: Body) {
    this.unit = unit;
    this.sharing = outer?.sharing ?? new Map();
    this.at = outer?.at ?? "";
  }

  get site(): number {
    return this.unit.site(this.at);
  }

  /**
   * Whether a chain may be written in the plain way, each link inside the one before. Engines
   * parse by recursion, so a long chain, or one that is deep already, is written flat.
   */
  mayNest(links: number): boolean {
    return links <= (this.depth < SHALLOW ? MAX_NESTED_LINKS : 1);
  }

  line(text: string): void {
    this.lines.push(this.unit.typed ? this.indent + text : text);
  }

  /** Puts a line before all others. */
  prepend(text: string): void {
    this.lines.unshift(this.unit.ts("    ") + text);
  }

  comment(text: string): void {
    if (this.unit.typed && text) this.line(commented(text));
  }

  open(head: string): void {
    this.line(`${head} {`);
    this.indent += "  ";
    this.depth++;
  }

  /** Ends a block, and with `next` opens the one that follows it, such as `else`. */
  close(next?: string, suffix = ""): void {
    this.indent = this.indent.slice(2);
    this.depth--;
    if (next) this.open(`} ${next}`);
    else this.line(`}${suffix}`);
  }

  block(head: string, write: () => void, suffix = ""): void {
    this.open(head);
    write();
    this.close(undefined, suffix);
  }

  newName(): string {
    return `$${++this.lastNumber}`;
  }

  /** A variable for use inside an expression. */
  temporary(type: Ty): string {
    const name = this.newName();
    this.temporaries.push(name + this.unit.annotation(type));
    return name;
  }

  /** Computes a value now, in a statement of its own. */
  keep(code: Code, type: Ty | string): Code {
    const name = this.newName();
    this.line(`const ${name}${this.unit.annotation(type)} = ${code.text};`);
    return { ...pure(name), shares: code.shares };
  }

  /** A local's name and type, as its declaration needs them. */
  declare(local: Local): string {
    this.declared.add(local);
    return localName(local) + this.unit.annotation(local.type);
  }

  asMethod({ name, args = [], returns = "void", overrides, comment }: Signature): string {
    const { unit } = this;
    const declared = args.map((arg) =>
      Array.isArray(arg) ? arg[0] + unit.annotation(arg[1]) : this.declare(arg),
    );
    const result = name === "constructor" ? "" : unit.annotation(returns);
    const temporaries = this.temporaries.map((temporary) => `${unit.ts("    ")}let ${temporary};`);
    return [
      ...(unit.typed && comment ? [`  ${commented(comment)}`] : []),
      `${unit.ts(overrides ? "  override " : "  ")}${name}(${declared.join(", ")})${result} {`,
      ...temporaries,
      ...this.lines,
      `${unit.ts("  ")}}`,
    ].join("\n");
  }
}
