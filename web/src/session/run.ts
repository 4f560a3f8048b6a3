/** A game with its past: the actions that led here, and what they told the player. */

import {
  type Action,
  Fault,
  Game,
  type GameEvent,
  GaveUp,
  IllegalAction,
  type Spec,
} from "../kernel.ts";
import type { Journal, LogLine, Settings } from "./slot.ts";

const LOG_LINES = 300;

export type Breakage = Fault | GaveUp;

function isBreakage(error: unknown): error is Breakage {
  return error instanceof Fault || error instanceof GaveUp;
}

export class Run {
  /** Null when setup broke. */
  readonly game: Game | null = null;
  breakage: Breakage | null = null;
  actions: Action[] = [];
  /** Every seat's lines: `seats/news.ts` picks those that a seat may see. */
  log: LogLine[] = [];
  /** The step of each seat's last action. */
  moved: number[] = [];
  private listed: Action[] | null = null;
  private witnessed: Game | null = null;

  /** Throws SpecError for a bad setting. */
  constructor(
    readonly spec: Spec,
    readonly settings: Settings,
    /** The save that this run starts from, or null to start from setup. */
    readonly origin: string | null = null,
    restored?: Game,
  ) {
    try {
      this.game = restored ?? (origin ? Game.restore(spec, origin) : new Game(spec, settings));
      if (!restored) this.witnessed = this.game;
      this.record(this.game._events);
    } catch (error) {
      if (!isBreakage(error)) throw error;
      this.breakage = error;
    }
  }

  /** Goes on from a saved game. Its past counts only if this same build made it. */
  static resume(spec: Spec, game: Game, journal: Journal | null, build: string): Run {
    const past = journal?.build === build ? journal : null;
    // Only what differs from the spec is an override.
    const params = spec.meta.params.flatMap(({ name, value }) =>
      game.params[name] === value ? [] : [[name, game.params[name]]],
    );
    const seats = journal?.settings.seats;
    const run = past
      ? new Run(spec, past.settings, past.origin, game)
      : new Run(
          spec,
          { seed: game.seed, params: Object.fromEntries(params), seats },
          game.save(),
          game,
        );
    run.actions = past?.actions ?? [];
    run.log = journal?.log ?? [];
    run.moved = journal?.moved ?? [];
    return run;
  }

  get steps(): number {
    return this.game?.steps ?? 0;
  }

  /** What the last step told the player. */
  get news(): LogLine[] {
    return this.log.filter((line) => line.step === this.steps);
  }

  legal(): Action[] {
    try {
      this.listed ??= this.breakage || !this.game ? [] : this.game.legal();
    } catch (error) {
      if (!isBreakage(error)) throw error;
      this.breakage = error;
      this.listed = [];
    }
    return this.listed;
  }

  /** Throws IllegalAction, or the breakage that ends the run. */
  act(action: Action): GameEvent[] {
    if (!this.game) throw this.breakage;
    try {
      const seat = this.game.mover ?? 0;
      const events = this.game.act(action);
      this.moved[seat] = this.steps;
      this.advance(action, null);
      this.record(events);
      return events;
    } catch (error) {
      if (isBreakage(error)) this.advance(action, error);
      throw error;
    }
  }

  /** Takes actions until one is refused or breaks the run. */
  follow(actions: Action[]): this {
    try {
      for (const action of actions) this.act(action);
    } catch (error) {
      if (!(error instanceof IllegalAction || isBreakage(error))) throw error;
    }
    return this;
  }

  /** A game that took the last step itself, and so knows its rules and events; a save does not. */
  witness(): Game | null {
    this.witnessed ??= new Run(this.spec, this.settings, this.origin).follow(this.actions).game;
    return this.witnessed;
  }

  journal(build: string): Journal {
    const { steps, settings, origin, actions, log, moved } = this;
    return { format: "playspec-journal/1", build, steps, settings, origin, actions, log, moved };
  }

  private advance(action: Action, breakage: Breakage | null): void {
    this.actions.push(action);
    this.breakage = breakage;
    this.listed = null;
    this.witnessed = this.game;
  }

  private record(events: GameEvent[]): void {
    const step = this.steps;
    const lines = events.flatMap(({ text, tone, size, texts, sizes }) =>
      text || texts?.some(Boolean) ? [{ step, text: text ?? "", tone, size, texts, sizes }] : [],
    );
    this.log = [...this.log, ...lines].slice(-LOG_LINES);
  }
}
