/** Writes saves, and restores them, lifting old ones by the spec's migrations. */

import { Fault, SpecError } from "../runtime/errors.ts";
import type { Machine, Spec } from "../runtime/machine.ts";
import type { Field, Meta, MigrationMeta } from "../runtime/meta.ts";
import { MODULUS } from "../runtime/random.ts";
import { canonical } from "../runtime/texts.ts";
import { savedQuestions, savedWinners } from "./saved-turns.ts";
import { badSave, moveEntries, SavedValues, savedEntries } from "./saved-values.ts";
import { bind, isCount, resolveParams } from "./settings.ts";
import { isObject, named, objectOf, toJson } from "./values.ts";

const SAVE_FORMAT = "playspec-save/1";
const SAVE_KEYS = [
  ..."format spec version seed params state streams steps over won".split(" "),
  ..."noted winners questions overridden".split(" "),
];

interface Save {
  version: number;
  seed: number;
  steps: number;
  over: boolean;
  won: boolean;
  params: Map<string, unknown>;
  overridden: Map<string, unknown>;
  state: Map<string, unknown>;
  streams: Map<string, number>;
  noted: Map<string, unknown>;
  winners: unknown;
  questions: unknown;
}

export function writeSave(machine: Machine): string {
  const { meta } = machine.spec;
  const { over, params, seed, steps, won } = machine;
  const slots = (prefix: string, fields: Field[]) =>
    objectOf(fields, ({ name, type }) => toJson(meta, type, machine.readSlot(`${prefix}$${name}`)));
  const streams = [...machine.streams, machine.policyStream];
  const overridden = meta.params
    .filter(({ name, value, followsSpec }) => followsSpec && params[name] !== value)
    .map(({ name }) => name);
  return canonical({
    format: SAVE_FORMAT,
    spec: meta.id,
    version: meta.version,
    seed,
    params,
    ...(overridden.length > 0 && { overridden: overridden.sort() }),
    state: slots("", meta.state),
    streams: Object.fromEntries(streams.map(({ name, position }) => [name, position])),
    steps,
    over,
    won,
    noted: slots("noted", meta.noted),
    ...(meta.hasPlayers && { winners: machine.winners }),
    ...(meta.hasQuestions && { questions: JSON.parse(machine.questionsJson()) }),
  });
}

function countMembers(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const parts = Object.values(value);
  return parts.reduce((sum, part) => sum + countMembers(part), isObject(value) ? parts.length : 0);
}

/** By its digits, since a double would round a small fraction away. */
function hasFraction([, whole = "", fraction = "", exponent = "0"]: RegExpMatchArray): boolean {
  return /[1-9]/.test((whole + fraction).slice(Math.max(whole.length + Number(exponent), 0)));
}

/** Also refuses what `JSON.parse` would hide: a fraction that rounds away, and a key twice. */
function parseSave(text: string): unknown {
  let save: unknown;
  let members: number;
  try {
    save = JSON.parse(text.replace(/^\ufeff/, ""));
    members = countMembers(save);
  } catch (error) {
    badSave(`the save is not JSON: ${(error as Error).message}`);
  }
  const outsideStrings = text.replace(/\\./g, "").replace(/"[^"]*"/g, "");
  for (const number of Array.from(outsideStrings.matchAll(/(\d+)(?:\.(\d+))?(?:[eE]([-+]?\d+))?/g)))
    if (hasFraction(number)) badSave(`the save holds ${number[0].slice(0, 60)}, which is no int`);
  if (outsideStrings.split(":").length - 1 > members) badSave("a key stands twice in the save");
  return save;
}

function readPositions(streams: unknown): Map<string, number> {
  const positions = savedEntries(streams, "/streams");
  positions.forEach((position, name) => {
    if (isCount(position) && position >= 1 && position < MODULUS) return;
    badSave(`/streams/${name} is not a position from 1 to ${MODULUS - 1}`);
  });
  return positions as Map<string, number>;
}

function readSave(meta: Meta, source: unknown): Save {
  const save = typeof source === "string" ? parseSave(source) : source;
  if (!isObject(save) || save.format !== SAVE_FORMAT) badSave(`this is not a ${SAVE_FORMAT} save`);
  const stray = Object.keys(save).find((key) => !SAVE_KEYS.includes(key));
  if (stray !== undefined) badSave(`a save has no key ${JSON.stringify(stray)}`);
  if (save.spec !== meta.id) badSave(`the save is of another spec than ${meta.id}`);
  const { version, seed, steps, over, won, overridden = [] } = save;
  if (!Array.isArray(overridden) || overridden.some((name) => typeof name !== "string"))
    badSave("/overridden is not a list of names");
  if (!isCount(version) || version < 1) badSave("/version is not an int from 1");
  if (!isCount(seed)) badSave("/seed is not an int from 0 to 2^53 - 1");
  if (!isCount(steps)) badSave("/steps is not an int from 0");
  if (typeof over !== "boolean") badSave("/over is not true or false");
  if (typeof won !== "boolean") badSave("/won is not true or false");
  if (won && !over) badSave("/won is true, but /over is not");
  return {
    version,
    seed: seed + 0,
    steps: steps + 0,
    over,
    won,
    params: savedEntries(save.params, "/params"),
    overridden: new Map(overridden.map((name) => [name, true])),
    state: savedEntries(save.state, "/state"),
    streams: readPositions(save.streams),
    noted: savedEntries(save.noted === undefined ? {} : save.noted, "/noted"),
    winners: save.winners,
    questions: save.questions,
  };
}

function pendingMigrations(meta: Meta, version: number): MigrationMeta[] {
  if (version > meta.version) {
    badSave(`the save is of version ${version}, which is newer than the spec's ${meta.version}`);
  }
  const pending = meta.migrations.filter(({ to }) => to > version);
  let reached = version;
  for (const { to } of pending) if (to === reached + 1) reached = to;
  if (reached < meta.version) badSave(`the spec has no migration to version ${reached + 1}`);
  return pending;
}

function bindSaved(spec: Spec, save: Save, pending: MigrationMeta[]): Machine {
  for (const { rename } of pending) {
    moveEntries(save.params, rename);
    moveEntries(save.overridden, rename);
  }
  const known = Array.from(save.params).filter(([name]) => {
    const param = named(spec.meta.params, name);
    return param && (!param.followsSpec || save.overridden.has(name));
  });
  try {
    return bind(spec, resolveParams(spec.meta, Object.fromEntries(known)));
  } catch (error) {
    if (error instanceof SpecError) badSave(`the save's params do not fit: ${error.message}`);
    throw error;
  }
}

function restoreStreams(machine: Machine, save: Save, pending: MigrationMeta[]): void {
  for (const { rename } of pending) moveEntries(save.streams, rename);
  if (!save.streams.has("main")) badSave("/streams/main is missing");
  for (const stream of [...machine.streams, machine.policyStream]) {
    stream.position = save.streams.get(stream.name) ?? stream.position;
  }
}

/** The saved fields on their way through the migrations. */
class Lifting {
  private readonly machine: Machine;
  /** A field is `current` once a `do` has had it, and then no row or field in it is renamed. */
  private readonly fields: Map<string, { json: unknown; current: boolean }>;
  private readonly asSaved: SavedValues;
  private readonly asCurrent: SavedValues;

  constructor(machine: Machine, state: Map<string, unknown>, pending: MigrationMeta[]) {
    this.machine = machine;
    this.fields = new Map(Array.from(state, ([name, json]) => [name, { json, current: false }]));
    this.asSaved = new SavedValues(machine, pending);
    this.asCurrent = new SavedValues(machine, []);
  }

  apply({ to, rename, old }: MigrationMeta): void {
    moveEntries(this.fields, rename);
    const { machine } = this;
    const lift = machine.lift(to);
    if (!lift) return;
    const touched = machine.spec.meta.state.filter(({ name }) => lift.touches.includes(name));
    this.load("", touched);
    this.load(`old${to}`, old);
    lift.run();
    this.store("", touched);
    this.store(`old${to}`, old);
  }

  finish(pending: MigrationMeta[]): void {
    const { state, retired } = this.machine.spec.meta;
    for (const name of Array.from(this.fields.keys())) {
      if (named(state, name) || pending.some(({ old }) => named(old, name))) continue;
      if (["", "state.", "resources."].some((section) => retired.includes(section + name)))
        continue;
      badSave(`/state holds ${JSON.stringify(name)}, which the spec does not have`);
    }
    this.load("", state);
  }

  private load(prefix: string, declared: Field[]): void {
    for (const { name, type } of declared) {
      const field = this.fields.get(name);
      if (!field) continue;
      const values = field.current ? this.asCurrent : this.asSaved;
      this.machine.writeSlot(`${prefix}$${name}`, values.read(type, field.json, `/state/${name}`));
    }
  }

  private store(prefix: string, declared: Field[]): void {
    for (const { name, type } of declared) {
      const json = toJson(this.machine.spec.meta, type, this.machine.readSlot(`${prefix}$${name}`));
      this.fields.set(name, { json, current: true });
    }
  }
}

function restoreInto(machine: Machine, save: Save, pending: MigrationMeta[]): void {
  machine.reset(save.seed);
  machine.steps = save.steps;
  machine.over = save.over;
  machine.won = save.won;
  machine.winners = savedWinners(machine, save.winners);
  machine.questions = savedQuestions(machine, new SavedValues(machine, pending), save.questions);
  restoreStreams(machine, save, pending);
  const lifting = new Lifting(machine, save.state, pending);
  for (const migration of pending) lifting.apply(migration);
  lifting.finish(pending);
  machine.renewNoted();
  const values = new SavedValues(machine, []);
  for (const { name, type } of machine.spec.meta.noted) {
    if (pending.length > 0 || !save.noted.has(name)) continue;
    machine.writeSlot(`noted$${name}`, values.read(type, save.noted.get(name), `/noted/${name}`));
  }
  machine.verify(false);
}

/** A machine in the saved state: a new one, or `reused`, which must have the save's params. */
export function restoreMachine(spec: Spec, source: unknown, reused?: Machine): Machine {
  const save = readSave(spec.meta, source);
  const pending = pendingMigrations(spec.meta, save.version);
  const machine = reused ?? bindSaved(spec, save, pending);
  try {
    restoreInto(machine, save, pending);
  } catch (error) {
    const ending = machine.ending(error);
    const cause = ending instanceof Fault ? `a fault (${ending.code})` : "too much work";
    badSave(`the save does not fit the spec: ${cause} at ${ending.at}`);
  }
  return machine;
}
