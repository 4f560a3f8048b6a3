/** The public types of an exported module, and its `TypedGame`. */

import type { Model, Ty } from "../front/model.ts";
import { policyNames, valueColumns, visibleDerived } from "./meta.ts";
import { typeText } from "./unit.ts";

type Member = { name: string; type: Ty };

/** The type of a value's JSON form. */
function jsonType(type: Ty): string {
  if (type.kind === "row" || type.kind === "record") return `${type.name}$Json`;
  if (type.kind === "map") return `Record<${type.table.name}$Json, ${jsonType(type.item)}>`;
  return type.kind === "list" ? `${jsonType(type.item)}[]` : typeText(type);
}

function linesText(name: string, members: string[]): string {
  return `interface ${name} {\n${members.map((member) => `  ${member};\n`).join("")}}`;
}

export function interfaceText(
  name: string,
  fields: Iterable<Member>,
  textOf: (type: Ty) => string,
): string {
  return linesText(
    name,
    [...fields].map(({ name, type }) => `${name}: ${textOf(type)}`),
  );
}

function objectType(members: Member[]): string {
  if (members.length === 0) return "Record<never, never>";
  return `{ ${members.map(({ name, type }) => `${name}: ${jsonType(type)}`).join("; ")} }`;
}

function unionText(name: string, choices: string[]): string {
  const body = choices.map((choice) => `\n  | ${choice}`).join("") || " never";
  return `export type ${name} =${body};`;
}

const quoted = (name: string) => `"${name}"`;

export function publicTypes(model: Model): string[] {
  const { tables, records, variables, verbs, events, params, presets } = model;
  const actions = verbs.map(({ name, args }) => {
    // A label may not be a reserved word, and a spec's name may be.
    const types = args.map(({ local }) => `/* ${local.name} */ ${jsonType(local.type)}`);
    return `[${[quoted(name), ...types].join(", ")}]`;
  });
  const emitted = events.map(
    ({ name, args }) => `Named<GameEvent, "${name}", ${objectType(args)}>`,
  );
  const questions = verbs.flatMap(({ name, question }) =>
    question ? [`Named<Question, "${name}", ${objectType(question.with)}>`] : [],
  );
  const settings = params.map(({ name, value }) => `${name}: ${typeof value}`);
  const cells = tables.map(
    (table) => `${table.name}: Record<${table.name}$Json, ${objectType(valueColumns(table))}>`,
  );
  const derived = visibleDerived(model).map((it) => `${it.name}: ${jsonType(it.returns)} | null`);
  return [
    ...tables.map(
      ({ name, rows }) => `export type ${name}$Json = ${rows.map(quoted).join(" | ")};`,
    ),
    ...records.map(
      ({ name, fields }) => `export ${interfaceText(`${name}$Json`, fields.values(), jsonType)}`,
    ),
    `/** State and resources, as \`Game.state\` gives them. */\nexport ${interfaceText("State", variables, jsonType)}`,
    `export ${linesText("Tables", cells)}`,
    `/** A value is null where it faults. */\nexport ${linesText("Derived", derived)}`,
    `export ${linesText("TypedParams", settings)}`,
    unionText(
      "Preset",
      presets.map(({ name }) => quoted(name)),
    ),
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the source of a template type
    unionText("Policy", [...policyNames(model).map(quoted), "`search:${number}`"]),
    unionText("TypedAction", actions),
    unionText("TypedEvent", emitted),
    unionText("TypedQuestion", questions),
  ];
}

export const TYPED_GAME = `type Named<Kind, Name, Args> = Omit<Kind, "name" | "args"> & { name: Name; args: Args };
type Retyped = "params" | "question" | "legal" | "refusal" | "act" | "choose" | "play" | "clone";

export interface TypedOptions {
  seed?: number | undefined;
  /** Applied after \`preset\`. */
  params?: (keyof TypedParams extends never ? Record<string, never> : Partial<TypedParams>) | undefined;
  preset?: Preset | undefined;
}

/** A Game whose every name the compiler checks. */
export interface TypedGame extends Omit<Game, Retyped | \`_\${string}\`> {
  readonly params: TypedParams;
  readonly question: TypedQuestion | null;
  legal(): TypedAction[];
  refusal(action: TypedAction): string | null;
  act(action: TypedAction): TypedEvent[];
  act(...action: TypedAction): TypedEvent[];
  choose(policy?: Policy): TypedAction;
  play(policy?: Policy, maxSteps?: number): string;
  play(how: { policy?: Policy; seats?: Policy[]; maxSteps?: number }): string;
  clone(): TypedGame;
  /** A fresh copy of each table's cells under this game's params, by row and column. */
  tables(): Tables;
  /** The derived values that a seat may see; by default the one to move, or 0. */
  derived(seat?: number): Derived;
}

export const TypedGame = class Reader extends Game {
  static override restore(save: string | object): Reader {
    return new Reader(restoring(compiled, save));
  }

  override clone(): Reader {
    return new Reader(this.cloning());
  }

  tables(): JsonObject {
    const tables = Object.entries(this._tables()).map(([name, rows]) => [
      name,
      Object.fromEntries(rows.map(({ id, ...cells }) => [id, cells])),
    ]);
    return Object.fromEntries(tables);
  }

  derived(seat?: number): JsonObject {
    return this._derived(seat);
  }
} as unknown as {
  new (options?: TypedOptions): TypedGame;
  /** Goes on from a save, given as text or parsed. Throws SaveError. */
  restore(save: string | object): TypedGame;
};`;
