/** Whose turn it is: the seats of a run, and the questions that wait. */

import { fault } from "./errors.ts";

export const MAX_SEATS = 16;
export const MAX_QUESTIONS = 1000;

/** A waiting question: its position in `Meta.verbs`, its seat and its `with` values. */
export interface Asked {
  verb: number;
  seat: number;
  values: unknown[];
}

const NONE: never[] = [];

export class Turns {
  over = false;
  seats = 1;
  /** Between steps this is the seat to move, or 0 once the run is over. */
  me = 0;
  /** The seat that took the last action. */
  actor = 0;
  /** Whether `me` only looks, and is offered nothing. */
  onlooking = false;
  /** This list and the next are only ever replaced whole, so copies of a run share them. */
  winners: number[] = NONE;
  questions: Asked[] = NONE;
  /** How many waiting questions are from earlier steps, and how many a new one goes ahead of. */
  private older = 0;
  private behind = 0;
  private settled = 0;

  // A spec that lacks the matching section leaves these as they are.

  current(): number {
    return 0;
  }
  /** Checks the lengths of `own` fields, and passes the turn. */
  checkSeats(): void {}
  /** Tries the rules for each event from this position on; gives the next position. */
  drain(next: number): number {
    return next;
  }
  /** Settles the first question unless it waits for an answer; says whether it left the queue. */
  settleFirst(_first: Asked): boolean {
    return false;
  }
  askedJson(_asked: Asked): string {
    return "";
  }
  askedText(_asked: Asked): string | null {
    return null;
  }

  mover(): number {
    return this.questions.length > 0 ? this.firstAsked().seat : this.current();
  }

  passTurn(site: number): void {
    const current = this.over ? 0 : this.current();
    if (current < 0 || current >= this.seats) fault("bounds", site);
    this.me = this.questions.length > 0 ? this.firstAsked().seat : current;
  }

  /** Reads something as a seat sees it. */
  lookAs<T>(seat: number, read: () => T): T {
    const { me, onlooking } = this;
    this.onlooking = this.over || seat !== me;
    this.me = seat;
    try {
      return read();
    } finally {
      this.me = me;
      this.onlooking = onlooking;
    }
  }

  /** Whether a question of this verb is first, or without a verb, whether any waits. */
  asking(verb?: number): boolean {
    return this.questions.length > 0 && (verb === undefined || this.firstAsked().verb === verb);
  }

  firstAsked(): Asked {
    return this.questions[0] as Asked;
  }

  askedValue(verb: number, value: number, site: number): unknown {
    const isMine = this.asking(verb) && this.firstAsked().seat === this.me;
    return isMine ? this.firstAsked().values[value] : fault("domain", site);
  }

  ask(verb: number, values: unknown[], seat: number, site: number): void {
    if (seat < 0 || seat >= this.seats) fault("bounds", site);
    if (this.questions.length >= MAX_QUESTIONS) fault("limit", site);
    this.questions = this.questions.slice();
    this.questions.splice(this.questions.length - this.behind, 0, { verb, seat, values });
  }

  leaveQueue(): Asked {
    const first = this.firstAsked();
    this.questions = this.questions.slice(1);
    this.behind = this.questions.length;
    this.older = Math.min(this.older, this.behind);
    return first;
  }

  countSettled(site: number): void {
    if (++this.settled > MAX_QUESTIONS) fault("limit", site);
  }

  /** Handles the events from `start` on, and settles questions; gives the next event's position. */
  settleQuestions(start: number): number {
    let next = this.drain(start);
    while (this.questions.length > 0) {
      this.me = this.firstAsked().seat;
      const hasLeft = this.settleFirst(this.firstAsked());
      this.me = this.actor;
      if (!hasLeft) break;
      next = this.drain(next);
      this.behind = this.older;
    }
    return next;
  }

  questionsJson(): string {
    return `[${this.questions.map((asked) => this.askedJson(asked)).join(",")}]`;
  }

  protected resetTurns(): void {
    this.me = 0;
    this.winners = NONE;
    this.questions = NONE;
  }

  protected openTurn(): void {
    this.actor = this.me;
    this.older = this.questions.length;
    this.behind = this.older;
    this.settled = 0;
  }

  protected copyTurns(other: Turns): void {
    this.me = other.me;
    this.actor = other.actor;
    this.winners = other.winners;
    this.questions = other.questions;
  }
}
