/** The run on screen, and the rule that it is saved before anything of it is drawn. */

import { type Action, type Game, type GameEvent, parseAction, type Spec } from "../kernel.ts";
import type { Source } from "../source.ts";
import { words } from "../words.ts";
import { addressHas, addressSeed, replaceAddressSeed } from "./address.ts";
import { firstSettings } from "./first.ts";
import { haltText, paramsBeneath, replayed, startsWith, withoutStale } from "./line.ts";
import { Run } from "./run.ts";
import { type KeptLine, type KeptSave, type Line, lastSeed, type Settings, Slot } from "./slot.ts";

export interface Notice {
  text: string;
  kept?: KeptSave;
  /** Whether it goes once the run moves. */
  passing?: boolean;
}

function freshSeed(): number {
  const [drawn = 0] = crypto.getRandomValues(new Uint32Array(1));
  return (drawn % 2147483646) + 1;
}

function bare({ settings, origin, moves, aim }: Line): Line {
  return { settings, origin, moves, aim };
}

export class Session {
  run!: Run;
  notice: Notice | null = null;
  /** Counts the steps taken on this screen; an animation plays when it moves. */
  beat = 0;
  /** Counts the times that another run was put on screen, which nothing animates. */
  epoch = 0;
  /** The moves after this one: those stepped back over, and those that a replay did not reach. */
  future: Action[] = [];
  /** The moves that a restart or another move took the place of. */
  earlier: Line | null = null;
  onChange = (): void => {};
  private slot!: Slot;
  private aim = 0;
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
    const line = this.designing ? this.slot.line() : null;
    this.earlier = line?.earlier ?? this.earlier;
    if (this.source.live && this.replayAfterEdit(line)) return;
    const journal = this.slot.journal();
    const run = game
      ? Run.resume(this.spec, game, journal, this.source.build)
      : new Run(this.spec, firstSettings(this.source, seed));
    const goesOn = line?.origin === run.origin && startsWith(line.moves, run.actions);
    if (line?.moves.length && !goesOn) this.earlier = bare(line);
    this.show(run, goesOn ? line : undefined);
  }

  get line(): Line {
    const { settings, origin, actions } = this.run;
    return { settings, origin, moves: [...actions, ...this.future], aim: this.aim };
  }

  /** Why the replay stopped short, if it did. */
  get halt(): string | null {
    return haltText(this.run, this.source, this.line);
  }

  /** Whether the designer has moves ahead, which a bot must not play over. */
  get held(): boolean {
    return addressHas("dev") && this.future.length > 0;
  }

  /** Begins a game, in place of that seed's save. Throws SpecError for a bad setting. */
  reset(settings: Settings): void {
    this.switchTo(new Run(this.spec, settings));
  }

  /** Goes on from a save that came from elsewhere, in place of that seed's own. */
  adopt(game: Game): void {
    const run = Run.resume(this.spec, game, null, this.source.build);
    if (game.seats === this.run.game?.seats) run.settings.seats = this.run.settings.seats;
    this.switchTo(run);
  }

  /** Whether that would take the place of a game that someone is still playing. */
  wouldLose(game: Game): boolean {
    const games = [this.run.breakage ? null : this.run.game, new Slot(this.spec, game.seed).game];
    return games.some((it) => it && it.steps > 0 && !it.over && it.save() !== game.save());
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
    this.tell(this.notice ?? { text: words.stale, passing: true });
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
        this.movedOn(taken);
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

  /** Goes back or forward to the moment after `count` of the line's moves, or as far as it can. */
  seek(count: number): void {
    this.replay({ ...this.line, aim: count });
  }

  /** Replays the moves under other settings. Throws SpecError for a bad one. */
  tune(change: Partial<Settings>): void {
    const { line } = this;
    const settings = { ...line.settings, ...change };
    // A save fixes its params, so other params need a game from the start.
    if (line.origin) this.reset(settings);
    else this.replay({ ...line, settings });
  }

  /** Trades the line on screen for the one given up last. */
  recall(): void {
    if (!this.earlier) return;
    const { settings, notes } = withoutStale(this.spec, this.earlier.settings);
    const line = { ...this.earlier, settings };
    const run = replayed(this.spec, line);
    this.earlier = null;
    this.switchTo(run, line);
    if (notes.length > 0) this.tell({ text: notes.join(" "), passing: true });
  }

  /** Lets `play` take many steps, and saves and draws only the last. */
  rush(play: (run: Run) => void): void {
    const taken = this.run.actions.length;
    try {
      play(this.run);
    } finally {
      this.movedOn(taken);
      this.show(this.run, this.line);
    }
  }

  tell(notice: Notice | null): void {
    this.notice = notice;
    this.onChange();
  }

  private get designing(): boolean {
    return this.source.live || addressHas("dev");
  }

  /** A designer who has edited the spec wants to see the same moves under the new rules. */
  private replayAfterEdit(kept: KeptLine | null): boolean {
    const journal = this.slot.journal();
    const isCurrent = journal?.build === this.source.build;
    // A step that faults is not saved, and neither is a replay that leads to one.
    const tuned = kept && JSON.stringify(kept.settings) !== JSON.stringify(journal?.settings);
    const moves = journal?.actions ?? [];
    const old = kept ?? (journal && { ...journal, moves, aim: moves.length });
    if (!old || (isCurrent && !tuned && startsWith(old.moves, moves) && moves.length <= old.aim))
      return false;
    const { settings, notes } = withoutStale(this.spec, old.settings, kept?.beneath);
    const line = { ...bare(old), settings };
    let run: Run;
    try {
      run = replayed(this.spec, line);
    } catch {
      // The moves begin at a save that no longer fits.
      return false;
    }
    if (!addressHas("dev")) {
      const set = Object.entries(settings.params ?? {}).map((entry) => entry.join(" = "));
      if (set.length > 0) notes.push(`The drawer overrides ${set.join(", ")}.`);
      notes.push(haltText(run, this.source, line) ?? "");
    }
    const text = notes.join(" ").trim();
    this.notice = text ? { text, passing: true } : null;
    this.show(run, line);
    return true;
  }

  /** After actions past the first `taken`. Those that leave the line put it aside. */
  private movedOn(taken: number): void {
    const { actions } = this.run;
    const added = actions.slice(taken);
    if (!startsWith(added, this.future.slice(0, added.length))) {
      const moves = [...actions.slice(0, taken), ...this.future];
      this.earlier = { ...this.line, moves, aim: moves.length };
      this.future = [];
    }
    this.future = this.future.slice(added.length);
    this.aim = actions.length;
    if (this.notice?.passing) this.notice = null;
  }

  private replay(line: Line): void {
    const run = replayed(this.spec, line);
    if (this.notice?.passing) this.notice = null;
    this.show(run, line);
  }

  private switchTo(run: Run, line?: Line): void {
    if (this.line.moves.length > 0) this.earlier = this.line;
    this.slot = new Slot(this.spec, run.settings.seed);
    this.notice = null;
    replaceAddressSeed(run.settings.seed);
    this.show(run, line);
  }

  /** `run` has taken the first moves of `line`. */
  private show(run: Run, line?: Line): void {
    this.run = run;
    this.future = line?.moves.slice(run.actions.length) ?? [];
    this.aim = line?.aim ?? run.actions.length;
    this.epoch++;
    this.commit();
  }

  private commit(): void {
    if (this.designing) {
      const { line, earlier } = this;
      const beneath = paramsBeneath(this.spec, line.settings.preset);
      this.slot.writeLine({ format: "playspec-moves/1", ...line, beneath, earlier });
    }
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
