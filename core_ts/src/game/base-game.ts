/** One run of a spec, played an action at a time. */

import { Fault, type GaveUp, IllegalAction, orNull, SaveError } from "../runtime/errors.ts";
import { MAX_STEPS, type Machine, type Spec } from "../runtime/machine.ts";
import type {
  Action,
  GameEvent,
  JsonObject,
  Params,
  Question,
  RuleTrial,
  View,
} from "../runtime/meta.ts";
import { startMeter } from "../runtime/meter.ts";
import { canonical } from "../runtime/texts.ts";
import { NOT_POSSIBLE, readAction, toAction, toActions, writeMove } from "./actions.ts";
import { findBots } from "./bots.ts";
import { History } from "./history.ts";
import { logOf, replayOf } from "./logs.ts";
import { restoreMachine, writeSave } from "./saves.ts";
import {
  checkSeat,
  eachSeat,
  firstQuestion,
  metricsOf,
  observation,
  shownEvent,
  visibleValues,
} from "./seats.ts";
import { bind, checkSeed, resolveParams } from "./settings.ts";
import { eventArgs, objectOf, toJson } from "./values.ts";

export interface GameOptions {
  /** An int from 0 to 2^53 − 1. The default is the spec's own. */
  seed?: number | undefined;
  /** Applied after `preset`. */
  params?: Params | undefined;
  preset?: string | undefined;
}

export interface PlayOptions {
  policy?: string | undefined;
  /** A policy for each seat, in place of `policy`. */
  seats?: string[] | undefined;
  maxSteps?: number | undefined;
}

/** A run that a new game takes over. */
interface Resumed {
  machine: Machine;
  start: Machine | null;
  history: History;
  ending: Fault | GaveUp | null;
}

/** How `restoring` and `cloning` hand a run to the constructor. */
class Resuming implements GameOptions {
  readonly seed = undefined;
  readonly run: Resumed;

  constructor(run: Resumed) {
    this.run = run;
  }
}

export function restoring(spec: Spec, save: string | object): GameOptions {
  const machine = restoreMachine(spec, save);
  const start = machine.clone();
  return new Resuming({ machine, start, history: new History(null), ending: null });
}

/**
 * All of Game but `restore` and `clone`, which an exported module declares without the spec.
 * Names that begin with `_` are private: they serve the page.
 */
export class BaseGame<State> {
  protected readonly spec: Spec;
  private readonly machine: Machine;
  /** For a restored game, where it stood then. Its history begins there. */
  private readonly start: Machine | null;
  private readonly history: History;
  private ending: Fault | GaveUp | null;

  /** Takes step 0. Throws SpecError for a bad option, and Fault if `setup` faults. */
  constructor(spec: Spec, options: GameOptions = {}) {
    const run = options instanceof Resuming ? options.run : null;
    this.spec = spec;
    this.machine =
      run?.machine ?? bind(spec, resolveParams(spec.meta, options.params, options.preset));
    this.start = run ? run.start : null;
    this.history = run ? run.history : new History(null);
    this.ending = run ? run.ending : null;
    this.machine.recording = true;
    if (spec.meta.rules.length > 0) this.machine.trials ??= [];
    if (run) return;
    const seed = checkSeed(options.seed ?? spec.meta.seed);
    this.advance(() => this.machine.begin(seed));
  }

  get seed(): number {
    return this.machine.seed;
  }

  get params(): Params {
    return { ...this.machine.params };
  }

  get steps(): number {
    return this.machine.steps;
  }

  get over(): boolean {
    return this.machine.over;
  }

  get won(): boolean {
    return this.machine.won;
  }

  get seats(): number {
    return this.machine.seats;
  }

  /** The seat that is to move; null once the run has ended. */
  get mover(): number | null {
    return this.over || this.ending ? null : this.machine.me;
  }

  /** The question that must be answered next, if one waits. */
  get question(): Question | null {
    if (this.ending || !this.machine.asking()) return null;
    return this.read(() => firstQuestion(this.machine));
  }

  get winners(): number[] {
    return this.spec.meta.hasPlayers || !this.won ? this.machine.winners.slice() : [0];
  }

  get fault(): Fault | null {
    return this.ending instanceof Fault ? this.ending : null;
  }

  /** A fresh copy of all state and resources, hidden ones included. */
  get state(): State {
    return JSON.parse(this.read(() => this.machine.stateJson()));
  }

  /** The events of the last step, which on a new game is `setup`. */
  get _events(): GameEvent[] {
    const { machine } = this;
    if (machine.queue.length === 0) return [];
    return this.read(() => machine.queue.map((emitted) => shownEvent(machine, emitted)));
  }

  /** The id of the goal that ended the run; empty if it was restored or cloned after that. */
  get _goal(): string {
    return this.machine.goal;
  }

  /** The rules that the last step tried, in order. */
  get _rules(): RuleTrial[] {
    const { meta } = this.spec;
    return (this.machine.trials ?? []).map(({ rule, cause, fired }) => {
      const { id, on } = meta.rules[rule] as RuleTrial;
      return { id, on, args: cause ? eventArgs(meta, cause) : {}, fired };
    });
  }

  /** The legal actions. A fault in a guard is thrown, but does not end the run. */
  legal(): Action[] {
    const { machine } = this;
    if (this.over || this.ending) return [];
    this.read(() => machine.listOptions());
    return toActions(machine, machine.options, machine.optionsEnd);
  }

  /** Why an action is illegal, or null if it is legal. */
  refusal(action: Action | string): string | null {
    return this.read(() => this.prepare(action));
  }

  /** Takes `act("play", 0)`, `act(["play", 0])` or `act("play(0)")`, and gives its events. */
  act(action: Action | string, ...args: Action[1][]): GameEvent[] {
    const whole: Action | string =
      typeof action === "string" && args.length > 0 ? [action, ...args] : action;
    let reason: string | null = null;
    startMeter();
    try {
      reason = this.prepare(whole);
    } catch (error) {
      // Its guard faulted, and a replay needs the action to meet that fault again.
      this.history.add(this.machine.move);
      this.breakOff(error);
    }
    if (reason !== null) throw new IllegalAction(reason);
    try {
      this.step();
    } catch (error) {
      this.breakOff(error);
    }
    return this._events;
  }

  /** The action that a policy, or `search:N`, would take. Only the `policy` stream moves. */
  choose(policy = "default"): Action {
    const bot = findBots(this.machine, policy);
    if (this.over || this.ending) throw new IllegalAction(NOT_POSSIBLE);
    this.read(() => bot(this.machine));
    return toAction(this.spec.meta, this.machine.move);
  }

  /** Lets a policy play until the run is over or has `maxSteps` actions; gives the digest. */
  play(how: string | PlayOptions = {}, steps = MAX_STEPS): string {
    const {
      policy,
      seats,
      maxSteps = steps,
    }: PlayOptions = typeof how === "string" ? { policy: how } : how;
    const { machine } = this;
    const bot = findBots(machine, policy, seats);
    if (this.ending) throw this.ending;
    return this.advance(() => {
      while (!machine.over && machine.steps < maxSteps) {
        bot(machine);
        this.step();
      }
      return machine.digestJson();
    });
  }

  /** One line of canonical JSON: the `digest` section, or the fault that ended the run. */
  digest(): string {
    if (this.ending instanceof Fault) return this.ending.digest();
    if (this.ending) throw this.ending;
    try {
      const read = () => this.machine.digestJson();
      return this.over ? this.advance(read) : this.read(read);
    } catch (error) {
      if (error instanceof Fault) return error.digest();
      throw error;
    }
  }

  /** Each metric as it reads now; null where its `when` fails. */
  metrics(): Record<string, number | boolean | null> {
    const values: (number | null)[] = [];
    this.read(() => this.machine.readMetrics(values));
    return objectOf(metricsOf(this.machine), ({ type }, i) => {
      const value = values[i] ?? null;
      return value !== null && type.kind === "bool" ? value === 1 : value;
    });
  }

  /** Each seat's `score` as it reads now. */
  scores(): number[] {
    return this.read(() => eachSeat(this.machine, () => this.machine.score()));
  }

  /** What a seat may know: open state, its item of each `own` field, and derived values. */
  observe(seat?: number): JsonObject {
    return this.look(seat, () => observation(this.machine));
  }

  /** The perceived values for a seat, which by default is the one to move, or 0. */
  perceived(seat?: number): Record<string, number | null> {
    const { perceived } = this.spec.meta;
    return this.look(seat, () =>
      Object.fromEntries(perceived.map((name, i) => [name, this.machine.perceive(i)])),
    );
  }

  /** Each resource's bounds as they read now; null where there is none, or it faults. */
  _bounds(): Record<string, { min: number | null; max: number | null }> {
    const resources = this.spec.meta.state.filter(({ resource }) => resource);
    return objectOf(resources, ({ name }) => ({
      min: this.readout(`${name}.min`) as number | null,
      max: this.readout(`${name}.max`) as number | null,
    }));
  }

  /** The derived values that give no hidden state away; null where one faults. */
  _derived(seat?: number): JsonObject {
    return this.look(seat, () => visibleValues(this.machine));
  }

  /** Each table's rows, with their ids and cells, under this game's params. */
  _tables(): Record<string, JsonObject[]> {
    const { meta } = this.spec;
    const tables = meta.tables.map(({ name: table, rows, columns }) => {
      const cells = columns.map(({ name }) => this.machine.cells(`${table}.${name}`));
      const filled = rows.map((id, row) => ({
        id,
        ...objectOf(columns, ({ type }, i) => toJson(meta, type, cells[i]?.[row])),
      }));
      return [table, filled];
    });
    return Object.fromEntries(tables);
  }

  /** The `view` section, evaluated for a seat; null without one. */
  _view(seat?: number): View | null {
    return this.look(seat, () => this.machine.view());
  }

  save(): string {
    if (this.ending) throw new SaveError(`this run cannot be saved: ${this.ending.message}`);
    return writeSave(this.machine);
  }

  /** The text of a replay file for the run so far. */
  replay(): string {
    if (this.start)
      throw new SaveError("a restored game has no replay: its earlier actions are unknown");
    return canonical(replayOf(this.machine, this.history.moves()));
  }

  /** A replay with each step's digest, for `playspec verify`. A restored game has one too. */
  log(): string {
    const { machine, start, history, ending } = this;
    return this.read(() => canonical(logOf(machine, start, history.moves(), ending)));
  }

  /** The options that make a new game a copy of this one. */
  protected cloning(): GameOptions {
    const { machine, start, history, ending } = this;
    const twin = this.read(() => machine.clone());
    // The next step starts new lists in place of these, unless they are empty.
    if (machine.queue.length > 0) twin.queue = machine.queue;
    if (machine.trials?.length) twin.trials = machine.trials;
    return new Resuming({ machine: twin, start, history: new History(history), ending });
  }

  /** Puts an action in the machine, and gives the reason if it is illegal. */
  private prepare(action: Action | string): string | null {
    const { machine } = this;
    const { meta } = this.spec;
    const json = typeof action === "string" ? readAction(meta, action) : action;
    if (!writeMove(meta, json, machine.move) || this.over || this.ending) return NOT_POSSIBLE;
    return machine.allows() ? null : (orNull(() => machine.refusalText()) ?? NOT_POSSIBLE);
  }

  private readout(name: string): unknown {
    return this.read(() => orNull(() => this.machine.readout(name)));
  }

  private step(): void {
    this.history.add(this.machine.move);
    this.machine.step();
  }

  private look<T>(seat: number | undefined, work: () => T): T {
    const { machine } = this;
    return this.read(() => machine.lookAs(checkSeat(machine, seat ?? this.mover ?? 0), work));
  }

  /** Runs code whose fault leaves the run as it is. */
  private read<T>(work: () => T): T {
    startMeter();
    try {
      return work();
    } catch (error) {
      throw this.machine.ending(error);
    }
  }

  /** Runs code whose fault ends the run. */
  private advance<T>(work: () => T): T {
    startMeter();
    try {
      return work();
    } catch (error) {
      return this.breakOff(error);
    }
  }

  private breakOff(error: unknown): never {
    this.ending = this.machine.ending(error);
    // No seat is to move any more, so each one only looks.
    this.machine.me = -1;
    throw this.ending;
  }
}
