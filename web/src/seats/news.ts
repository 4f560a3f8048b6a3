/** What each seat is told of the events. */

import type { Run } from "../session/run.ts";
import type { LogLine } from "../session/slot.ts";

export function linesOf(lines: LogLine[], seat: number): LogLine[] {
  return lines.flatMap(({ texts, sizes, ...line }) => {
    if (!texts) return line;
    const text = texts[seat];
    return text ? { ...line, text, size: sizes?.[seat] ?? null } : [];
  });
}

/** The lines from a seat's own last move on. */
export function recentLines({ spec, log, moved, steps }: Run, seat: number): LogLine[] {
  const since = spec.meta.hasPlayers ? (moved[seat] ?? 0) : steps;
  return log.filter(({ step }) => step >= since);
}

/** What all these seats are told alike, which may be nothing. Null if they differ. */
export function sharedText({ text, texts }: LogLine, seats: number[]): string | null {
  const [first = "", ...others] = seats.map((seat) => (texts ? (texts[seat] ?? "") : text));
  return others.every((other) => other === first) ? first : null;
}
