/** The run on screen, and the rule that it is saved before anything of it is drawn. */

import { type Action, type GameEvent, parseAction, type Spec } from "../kernel.ts";
import type { Source } from "../source.ts";
import { words } from "../words.ts";
import { addressSeed, replaceAddressSeed } from "./address.ts";
import { firstSettings } from "./first.ts";
import { Run } from "./run.ts";
import { type KeptSave, lastSeed, type Settings, Slot } from "./slot.ts";

export interface Notice {
  text: string;
  kept?: KeptSave;
}

function freshSeed(): number {
  const [drawn = 0] = crypto.getRandomValues(new Uint32Array(1));
  return (drawn % 2147483646) + 1;
}

export class Session {
  run!: Run;
  notice: Notice | null = null;
  /** Counts the steps taken on this screen; an animation plays when it moves. */
  beat = 0;
  /** Counts the times that another run was put on screen, which nothing animates. */
  epoch = 0;
  /** Actions that the drawer stepped back over. */
  future: Action[] = [];
  onChange = (): void => {};
  private slot!: Slot;
  private warnedUnsaved = false;

  constructor(
    readonly spec: Spec,
    readonly source: Source,
  ) {
    this.open();
  }

  /** Resumes the address's seed, else the last game, else begins one. */
  open(seed = addressSeed() ?? lastSeed(this.spec) ?? freshSeed()): void {
    this.slot = new Slot(this.spec, seed);
    const { game, kept } = this.slot;
    this.notice = kept && !game ? { text: words.kept, kept } : null;
    this.show(this.resumed() ?? new Run(this.spec, firstSettings(this.source, seed)));
  }

  /** Begins a game, in place of that seed's save. Throws SpecError for a bad setting. */
  reset(settings: Settings): void {
    const run = new Run(this.spec, settings);
    this.slot = new Slot(this.spec, settings.seed);
    this.notice = null;
    replaceAddressSeed(settings.seed);
    this.show(run);
  }

  /** A new seed, with the same settings but for `change`. */
  playAgain(change: Partial<Settings> = {}): void {
    // Nobody knows a drawn seed, so its save could never be opened again.
    if (addressSeed() === null && !this.slot.stale) this.slot.clear();
    replaceAddressSeed(null);
    const { origin, settings } = this.run;
    const kept = origin ? { ...firstSettings(this.source, 0), seats: settings.seats } : settings;
    this.reset({ ...kept, ...change, seed: freshSeed() });
  }

  /** Takes over what another tab has saved. Says whether there was anything. */
  catchUp(): boolean {
    if (!this.slot.stale) return false;
    this.open(this.run.settings.seed);
    this.tell(this.notice ?? { text: words.stale });
    return true;
  }

  /** Throws as `Game.act` does. */
  act(action: Action): GameEvent[] {
    const taken = this.run.actions.length;
    try {
      return this.run.act(action);
    } finally {
      if (this.run.actions.length > taken) {
        this.beat++;
        this.future = [];
        if (this.notice?.text === words.stale) this.notice = null;
        this.commit();
      }
    }
  }

  /** A player's click. A fault shows on screen, and a stale tab only catches up. */
  click(action: string): void {
    if (this.catchUp()) return;
    try {
      this.act(parseAction(this.spec, action));
    } catch (error) {
      if (error !== this.run.breakage) throw error;
    }
  }

  /** Goes back or forward to the moment after `count` of the run's actions. */
  seek(count: number): void {
    const { spec, settings, origin, actions } = this.run;
    const all = [...actions, ...this.future];
    this.show(new Run(spec, settings, origin).follow(all.slice(0, count)), all.slice(count));
  }

  /** Puts the run on screen after it was played without the session. */
  refresh(): void {
    this.show(this.run);
  }

  tell(notice: Notice | null): void {
    this.notice = notice;
    this.onChange();
  }

  private resumed(): Run | null {
    const { game } = this.slot;
    if (!game) return null;
    const journal = this.slot.journal();
    const { build, live } = this.source;
    if (live && journal && journal.build !== build && !journal.origin) {
      // A designer who has edited the spec wants to see the same moves under the new rules.
      try {
        return new Run(this.spec, journal.settings).follow(journal.actions);
      } catch {
        // The edit took away a param or a preset that the run had set.
      }
    }
    return Run.resume(this.spec, game, journal, build);
  }

  private show(run: Run, future: Action[] = []): void {
    this.run = run;
    this.future = future;
    this.epoch++;
    this.commit();
  }

  private commit(): void {
    const { game, breakage } = this.run;
    if (game && !breakage && !game.fault) {
      const lasting = this.slot.write(game.save(), this.run.journal(this.source.build));
      if (!lasting && !this.warnedUnsaved && !this.notice) {
        this.warnedUnsaved = true;
        this.notice = { text: words.unsaved };
      }
    }
    this.onChange();
  }
}
