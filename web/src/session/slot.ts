/** Where one seed's game is kept. */

import { type Action, Game, type Params, type Spec, type Tone } from "../kernel.ts";
import { parseSeed } from "./address.ts";
import * as storage from "./storage.ts";

export interface Settings {
  seed: number;
  preset?: string;
  params?: Params;
  /** With `players`: each seat's bot, or null for a person. Missing until they are chosen. */
  seats?: Seats;
}

export type Seats = (string | null)[];

export interface LogLine {
  step: number;
  text: string;
  tone: Tone;
  size: number | null;
  /** With `players`: the text and size for each seat, null for one that is not shown it. */
  texts?: (string | null)[];
  sizes?: (number | null)[];
}

/** What the page remembers beside the save. Losing it loses no progress. */
export interface Journal {
  format: "playspec-journal/1";
  build: string;
  steps: number;
  settings: Settings;
  /** The save that `actions` start from, or null when they start from setup. */
  origin: string | null;
  actions: Action[];
  log: LogLine[];
  /** The step of each seat's last action. */
  moved?: number[];
}

/** A designer's whole list of moves. */
export interface Line {
  settings: Settings;
  /** The save that the moves start from, or null when they start from setup. */
  origin: string | null;
  moves: Action[];
  /** How many of them the designer wants taken. A replay may stop sooner. */
  aim: number;
}

/** A line as it is stored. */
export interface KeptLine extends Line {
  format: "playspec-moves/1";
  /** The params without the drawer's overrides, by which a later build sees what was edited. */
  beneath: Params;
  /** The line that was given up last. */
  earlier: Line | null;
}

export interface KeptSave {
  text: string;
  reason: string;
}

export class Slot {
  /** The saved game, if there was one. */
  readonly game: Game | null = null;
  /** A save for this seed that could not be lifted. It stays where it is, untouched. */
  readonly kept: KeptSave | null = null;
  private readonly key: string;
  private readonly lastKey: string;
  private readonly lineKey: string;
  private known: string | null;

  constructor(
    spec: Spec,
    private readonly seed: number,
  ) {
    this.lastKey = lastKey(spec);
    const first = `playspec:${spec.meta.id}:${seed}`;
    this.lineKey = `${first}:moves`;
    for (let place = 1; ; place++) {
      this.key = place === 1 ? first : `${first}:${place}`;
      this.known = storage.read(this.key);
      if (this.known === null) return;
      try {
        this.game = Game.restore(spec, this.known);
        return;
      } catch (error) {
        this.kept = { text: this.known, reason: (error as Error).message };
      }
    }
  }

  /** Whether another tab has saved here since this one looked. */
  get stale(): boolean {
    const current = storage.read(this.key);
    return current !== null && current !== this.known;
  }

  journal(): Journal | null {
    try {
      const journal = JSON.parse(storage.read(`${this.key}:journal`) ?? "null");
      const fits = journal.format === "playspec-journal/1" && journal.steps === this.game?.steps;
      return fits && journal.settings && journal.actions.map && journal.log.map ? journal : null;
    } catch {
      return null;
    }
  }

  /** The designer's moves. They belong to the seed, whichever of its saves can be opened. */
  line(): KeptLine | null {
    try {
      const line = JSON.parse(storage.read(this.lineKey) ?? "null");
      const fits = line.format === "playspec-moves/1" && line.settings.seed === this.seed;
      return fits && line.moves.every(Array.isArray) ? line : null;
    } catch {
      return null;
    }
  }

  writeLine(line: KeptLine): void {
    storage.write(this.lineKey, JSON.stringify(line));
    storage.write(this.lastKey, String(this.seed));
  }

  /** Whether the save will outlive the tab. */
  write(save: string, journal: Journal): boolean {
    this.known = save;
    const lasting = storage.write(this.key, save);
    storage.write(this.lastKey, String(this.seed));
    storage.write(`${this.key}:journal`, JSON.stringify(journal));
    return lasting;
  }

  clear(): void {
    storage.remove(this.key);
    storage.remove(this.lineKey);
    storage.remove(`${this.key}:journal`);
  }
}

function lastKey(spec: Spec): string {
  return `playspec:${spec.meta.id}:last`;
}

export function lastSeed(spec: Spec): number | null {
  return parseSeed(storage.read(lastKey(spec)));
}
