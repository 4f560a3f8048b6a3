/** The part of a running game that is the same for every spec. The compiler writes the rest. */

import { Fault, type FaultCode, GaveUp, Trap } from "./errors.ts";
import type { Meta, Params, View } from "./meta.ts";
import { giveUp, isWeighingDue, lastAuditedSite, startMeter, weigh } from "./meter.ts";
import { type Forced, Stream } from "./random.ts";
import { Turns } from "./turns.ts";

export const MAX_STEPS = 10_000;
const SEARCH_DEPTH = 1000;
const MAX_OPTION_WORDS = 25_000_000;

/** An event as emitted: its position in `Meta.events`, and its arguments. */
export interface Emitted {
  event: number;
  args: unknown[];
}

/** An action inside a machine: its position in `Meta.verbs`, then each argument as a number. */
export type Move = number[];

export interface Trial {
  rule: number;
  cause: Emitted | null;
  fired: boolean;
}

/** Something that a scenario reads when its moment comes. */
export interface Deferred<T> {
  at: string;
  text: string;
  read: () => T;
}

export type ScriptStep =
  | { action: Deferred<Move>; chosenBy?: number }
  | { expect: Deferred<boolean>[] }
  | { policy: number }
  | { reload: string };

/** An event that a scenario looks for; without `args`, any arguments match. */
export type EventPattern = Deferred<{ event: number; args?: unknown[] }>;

export interface Script {
  given?: () => void;
  draws: [stream: string, results: Forced[]][];
  play: ScriptStep[];
  expect: Deferred<boolean>[];
  events: EventPattern[];
  noEvents: EventPattern[];
  refused: Deferred<Move>[];
  digest?: string;
  fault?: FaultCode;
}

/** A migration's `do`, and the state fields that it may read or change. */
export interface Lift {
  touches: string[];
  run: () => void;
}

export interface ScenarioMeta {
  id: string;
  seed: number;
  /** Its preset's params, then its own. */
  params: Params;
}

export interface TargetMeta {
  id: string;
  /** A position in `Spec.scenarios`. */
  from: number | null;
  params: Params;
}

/** A checked and compiled spec. */
export interface Spec {
  meta: Meta;
  pointers: string[];
  scenarios: ScenarioMeta[];
  targets: TargetMeta[];
  /** Computes the constants for a whole set of params. */
  create(params: Params): Machine;
}

const NO_FLOWS = /* @__PURE__ */ new Float64Array();

/** Told of each change to a resource that `flows` has no room for, by a machine compiled for that. */
export interface Bookkeeper {
  book(resource: string, before: number, after: number, site: number): void;
}

export abstract class Machine extends Turns {
  readonly spec: Spec;
  readonly params: Params;
  /** In the order of `Meta.streams`. */
  readonly streams: Stream[];
  readonly policyStream = new Stream("policy");
  seed = 0;
  steps = 0;
  won = false;
  /** The id of the last goal that ended a run on this machine. Saves and copies lack it. */
  goal = "";

  /** This step's events: those that rules wait for, and when `recording` all others too. */
  queue: Emitted[] = [];
  emitted = 0;
  recording = false;
  /** This step's rules, when this is not null. */
  trials: Trial[] | null = null;
  bookkeeper: Bookkeeper | null = null;
  /** The gains and then the losses of each site, for a bookkeeper. */
  flows: Float64Array = NO_FLOWS;

  /** The action being tested or taken. It is rewritten in place, and may be longer than needed. */
  readonly move: Move;
  /** The legal actions, end to end, each as long as `move`. */
  readonly options: number[] = [];
  optionsEnd = 0;
  /** The policy that is choosing, which `choose other` changes. */
  chooser = 0;
  /** Whether `move` came from `options`, and so needs no test. */
  private listed = false;
  /** Whether it came from there at random. */
  guessed = false;

  constructor(spec: Spec, params: Params, streams: Stream[], move: Move) {
    super();
    this.spec = spec;
    this.params = params;
    this.streams = streams;
    this.move = move;
  }

  /** A machine that shares this one's constants. It has no run until `reset` or `copyFrom`. */
  abstract sibling(): Machine;
  /** Takes a copy of a sibling's state, resources and noted values. */
  abstract copyState(other: this): void;
  /** Gives state and resources their start values. */
  abstract restart(): void;
  /** Runs the block of `setup`. */
  abstract setup(): void;
  /** Whether `move` is legal. */
  abstract allows(): boolean;
  /** Fills `options`. */
  abstract listOptions(): void;
  /** Runs the block of the verb in `move`. */
  abstract perform(): void;
  /** Runs the rules, then the goals. */
  abstract settle(): void;
  /** Checks bounds and invariants. With `anew`, noted values are replaced without comparing. */
  abstract verify(anew: boolean): void;
  /** Replaces the noted values, and checks nothing. */
  abstract renewNoted(): void;
  /** Runs a policy of `Meta.policies`; says whether it left a choice in `move`. */
  abstract decide(policy: number): boolean;
  abstract digestJson(): string;
  abstract stateJson(): string;
  /** `[name, arguments...]`. */
  abstract eventJson(emitted: Emitted): string;
  /** Fills `values` in the order of `Meta.metrics`, bools as 0 or 1. It moves `me`. */
  abstract fillMetrics(values: (number | null)[]): void;

  // A spec that lacks the matching section leaves these as they are.

  /** The `else` of the first requirement that `move` fails. */
  refusalText(): string | null {
    return null;
  }
  feedbackText(_emitted: Emitted): string | null {
    return null;
  }
  feedbackSize(_emitted: Emitted): number | null {
    return null;
  }
  feedbackSeen(_emitted: Emitted): boolean | null {
    return true;
  }
  /** The score of `me`. */
  score(): number {
    if (this.winners.length === 0) return this.won ? 1 : 0;
    return this.winners.includes(this.me) ? 1 : -1;
  }
  /** Adds to `options` all actions of verbs, legal or not, if those are the same in any state. */
  addCandidates(): void {}
  redeal(): void {}
  /** The `value` of the search section, for `me`. */
  standing(): number {
    return 0;
  }
  searchDepth(): number {
    return SEARCH_DEPTH;
  }
  perceive(_formula: number): number | null {
    return null;
  }
  view(): View | null {
    return null;
  }
  /** The cells of a column, named as `Card.cost`. */
  cells(_column: string): unknown[] {
    return [];
  }
  /** A derived value by its name, a bound as `energy.min`, or a range as `/metrics/name`. */
  readout(_name: string): unknown {
    return null;
  }
  blankRecord(_name: string): unknown {
    return null;
  }
  lift(_to: number): Lift | null {
    return null;
  }
  script(_scenario: number): Script | null {
    return null;
  }
  until(_target: number): (() => boolean) | null {
    return null;
  }

  /** Reads a field of the compiled class: `$name` for state, `noted$name`, or `old2$name`. */
  readSlot(slot: string): unknown {
    return Reflect.get(this, slot);
  }

  writeSlot(slot: string, value: unknown): void {
    Reflect.set(this, slot, value);
  }

  readMetrics(values: (number | null)[]): void {
    const { me } = this;
    try {
      this.fillMetrics(values);
    } finally {
      this.me = me;
    }
  }

  restartStreams(seed: number): void {
    this.seed = seed;
    for (let i = 0; i < this.streams.length; i++) (this.streams[i] as Stream).restart(seed);
    this.policyStream.restart(seed);
  }

  /** Goes back to before step 0. */
  reset(seed: number): void {
    this.steps = 0;
    this.over = false;
    this.won = false;
    this.resetTurns();
    this.restartStreams(seed);
    this.openStep();
    this.restart();
  }

  /** Puts this machine where a sibling stands between two steps. Forced draws stay behind. */
  copyFrom(other: this): void {
    this.seed = other.seed;
    this.steps = other.steps;
    this.over = other.over;
    this.won = other.won;
    this.copyTurns(other);
    for (let i = 0; i < this.streams.length; i++)
      (this.streams[i] as Stream).position = (other.streams[i] as Stream).position;
    this.policyStream.position = other.policyStream.position;
    this.copyState(other);
  }

  /** A new machine that stands where this one does. */
  clone(): Machine {
    const twin = this.sibling();
    twin.copyFrom(this);
    return twin;
  }

  begin(seed: number): void {
    this.reset(seed);
    this.takeSetup();
  }

  /** Takes step 0. */
  takeSetup(): void {
    this.setup();
    this.settle();
    this.verify(true);
  }

  openStep(): void {
    startMeter();
    this.openTurn();
    this.emitted = 0;
    if (this.queue.length > 0) this.queue = [];
    if (this.trials !== null && this.trials.length > 0) this.trials = [];
  }

  /** Takes `move`, which must be legal. */
  step(): void {
    this.steps += 1;
    this.openStep();
    this.perform();
    this.settle();
    this.verify(false);
    if (isWeighingDue()) this.weighState();
  }

  /** The same in a playout of the search, which checks no bounds or invariants. */
  rehearse(): void {
    this.steps += 1;
    this.openStep();
    this.perform();
    this.settle();
    this.checkSeats();
    if (isWeighingDue()) this.weighState();
  }

  private weighState(): void {
    weigh([this.questions, ...this.spec.meta.state.map(({ name }) => this.readSlot(`$${name}`))]);
  }

  setMove(move: Move): void {
    for (let i = 0; i < move.length; i++) this.move[i] = move[i] as number;
  }

  /** Puts one of some moves, which stand end to end, into `move`. */
  pickMove(moves: number[], position: number): void {
    const { move } = this;
    for (let i = 0; i < move.length; i++) move[i] = moves[position * move.length + i] as number;
  }

  /** The legal moves, end to end, in a list of their own. */
  legalMoves(): number[] {
    // A short move leaves the rest of its room as it was, which must not tell two lists apart.
    this.options.fill(0);
    this.listOptions();
    return this.options.slice(0, this.optionsEnd);
  }

  /** Leaves a policy's legal choice in `move`. */
  choose(policy: number): void {
    if (!this.tryToChoose(policy)) this.failToChoose();
  }

  tryToChoose(policy: number): boolean {
    startMeter();
    this.listed = false;
    this.guessed = false;
    this.chooser = policy;
    return this.decide(policy) && (this.listed || this.allows());
  }

  private failToChoose(): never {
    this.listOptions();
    if (this.optionsEnd === 0) throw new Fault("deadlock", "/verbs", this.steps);
    throw new Fault("policy", `/policies/${this.spec.meta.policies[this.chooser]}`, this.steps);
  }

  /** Makes room in `options` for one more action, and gives its offset. */
  addOption(site: number): number {
    const offset = this.optionsEnd;
    this.optionsEnd = offset + this.move.length;
    if (this.options.length < this.optionsEnd) this.growOptions(site);
    return offset;
  }

  private growOptions(site: number): void {
    if (this.optionsEnd > MAX_OPTION_WORDS) giveUp(site);
    while (this.options.length < this.optionsEnd) this.options.push(0);
  }

  /** The built-in policies: `first`, or with `atRandom`, `random`. */
  chooseListed(atRandom: boolean): boolean {
    this.listOptions();
    if (this.optionsEnd === 0) return false;
    const count = this.optionsEnd / this.move.length;
    this.pickMove(this.options, atRandom ? this.policyStream.pickPosition(count) : 0);
    this.listed = true;
    this.guessed = atRandom;
    return true;
  }

  /** Passes on whether a rule fires, noting it where that was asked for. */
  tried(rule: number, cause: Emitted | null, fired: boolean): boolean {
    if (this.trials !== null) this.trials.push({ rule, cause, fired });
    return fired;
  }

  streamsJson(): string {
    let text = "";
    for (const { name, position } of this.streams) text += `${text && ","}"${name}":${position}`;
    return `{${text}}`;
  }

  fullStateJson(): string {
    const { hasPlayers, hasQuestions } = this.spec.meta;
    const questions = hasQuestions ? `"questions":${this.questionsJson()},` : "";
    const winners = hasPlayers ? `"winners":[${this.winners}],` : "";
    const head = `{"over":${this.over},${questions}"state":${this.stateJson()},"steps":${this.steps}`;
    return `${head},"streams":${this.streamsJson()},${winners}"won":${this.won}}`;
  }

  /** What ended a run, from whatever its code threw. Any other error is thrown on. */
  ending(error: unknown): Fault | GaveUp {
    if (error instanceof Fault || error instanceof GaveUp) return error;
    return endingOf(this.spec, error, this.steps);
  }
}

export function endingOf(spec: Spec, error: unknown, step: number): Fault | GaveUp {
  if (error instanceof Trap) {
    const at = spec.pointers[error.site] ?? "";
    return error.code === "gave_up" ? new GaveUp(at) : new Fault(error.code, at, step);
  }
  // The engine ran out of stack or of room for a text; Firefox calls the first an InternalError.
  if (error instanceof Error && (error.name === "RangeError" || error.name === "InternalError")) {
    return new GaveUp(spec.pointers[lastAuditedSite() ?? -1] ?? "/verbs");
  }
  throw error;
}
