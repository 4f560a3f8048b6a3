/** Who sits where, and whose view the screen may show. */

import type { Session } from "../session/session.ts";
import type { Seats } from "../session/slot.ts";
import { words } from "../words.ts";
import { linesOf, recentLines, sharedText } from "./news.ts";

export interface Seating {
  seats: Seats;
  people: number[];
  /** The seat whose view is shown. Null behind the curtain, and before seats are given out. */
  viewer: number | null;
  /** The person who is to move, if the screen is not yet theirs. */
  next: number | null;
}

/** Null until they are given out. A game that a script or a save has begun is all people. */
export function seatsOf({ spec, run }: Session): Seats | null {
  if (!spec.meta.hasPlayers || !run.game) return [null];
  const { seats } = run.settings;
  if (seats?.length === run.game.seats) return seats;
  return run.steps > 0 ? Array(run.game.seats).fill(null) : null;
}

export function seatName({ source }: Session, seat: number): string {
  return source.spec.view?.seats?.[seat] ?? words.seat(seat + 1);
}

function hasSecrets({ spec: { meta }, run }: Session, people: number[]): boolean {
  return (
    meta.state.some(({ hidden }) => hidden) ||
    meta.verbs.some((verb) => verb.with?.length) ||
    run.log.some((line) => sharedText(line, people) === null)
  );
}

/** `holder` is the person who last lifted the curtain. A reload forgets that. */
export function seatingOf(session: Session, holder: number | null): Seating {
  const { run } = session;
  const seats = seatsOf(session);
  if (!seats) return { seats: [], people: [], viewer: null, next: null };
  const people = seats.flatMap((bot, seat) => (bot ? [] : [seat]));
  const mover = people.find((seat) => seat === run.game?.mover) ?? null;
  const showing = (viewer: number | null) => {
    return { seats, people, viewer, next: mover === viewer ? null : mover };
  };
  if (people.length < 2) return showing(people[0] ?? 0);
  if (!hasSecrets(session, people)) {
    const [latest = 0] = [...people].sort((a, b) => (run.moved[b] ?? 0) - (run.moved[a] ?? 0));
    return showing(mover ?? latest);
  }
  if (holder === null || mover === null || mover === holder) return showing(holder);
  // The curtain waits for a person who has something to read that is theirs alone.
  const own = recentLines(run, holder).filter((line) => sharedText(line, people) === null);
  return showing(linesOf(own, holder).length > 0 ? holder : null);
}
