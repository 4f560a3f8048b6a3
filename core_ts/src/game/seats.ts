/** What each seat is shown of a run, and what is measured for each. */

import { orNull, reject } from "../runtime/errors.ts";
import type { Emitted, Machine } from "../runtime/machine.ts";
import type {
  EventMeta,
  Field,
  GameEvent,
  JsonObject,
  Question,
  VerbMeta,
} from "../runtime/meta.ts";
import { isCount } from "./settings.ts";
import { eventArgs, objectOf, toJson } from "./values.ts";

export function checkSeat({ seats }: Machine, seat: unknown): number {
  return isCount(seat) && seat < seats
    ? seat + 0
    : reject("", `a seat is an int from 0 to ${seats - 1}`);
}

export function eachSeat<T>(machine: Machine, read: (seat: number) => T): T[] {
  const values: T[] = [];
  for (let seat = 0; seat < machine.seats; seat++)
    values.push(machine.lookAs(seat, () => read(seat)));
  return values;
}

export function shownEvent(machine: Machine, emitted: Emitted): GameEvent {
  const { meta } = machine.spec;
  const { name, tone } = meta.events[emitted.event] as EventMeta;
  const args = eventArgs(meta, emitted);
  const readText = () => orNull(() => machine.feedbackText(emitted));
  const readSize = () => orNull(() => machine.feedbackSize(emitted));
  if (!meta.hasPlayers) return { name, args, text: readText(), tone, size: readSize() };
  const seen = eachSeat(machine, () => orNull(() => machine.feedbackSeen(emitted)));
  const seenBy = seen.flatMap((isSeen, seat) => (isSeen ? [seat] : []));
  const texts = eachSeat(machine, (seat) => (seen[seat] ? readText() : null));
  const sizes = eachSeat(machine, (seat) => (seen[seat] ? readSize() : null));
  const [text = null, size = null] = [texts[machine.actor], sizes[machine.actor]];
  return { name, args, text, tone, size, seenBy, texts, sizes };
}

export function firstQuestion(machine: Machine): Question {
  const { meta } = machine.spec;
  const asked = machine.firstAsked();
  const { name, with: values = [] } = meta.verbs[asked.verb] as VerbMeta;
  const args = objectOf(values, ({ type }, i) => toJson(meta, type, asked.values[i]));
  return { name, seat: asked.seat, args, text: orNull(() => machine.askedText(asked)) };
}

/** The derived values that `me` may read; null where one faults. */
export function visibleValues(machine: Machine): JsonObject {
  const { meta } = machine.spec;
  return objectOf(meta.derived, ({ name, type }) => {
    const value = orNull(() => machine.readout(name));
    return value === null ? null : toJson(meta, type, value);
  });
}

/** All that `me` may know of the state. */
export function observation(machine: Machine): JsonObject {
  const { meta } = machine.spec;
  const known: JsonObject = {};
  for (const { name, type, hidden, own } of meta.state) {
    const value = machine.readSlot(`$${name}`);
    if (!hidden) known[name] = toJson(meta, type, value);
    if (!own || type.kind !== "list") continue;
    // A run that faulted may have left the list too short.
    const item = (value as unknown[])[machine.me];
    known[name] = item === undefined ? null : toJson(meta, type.item, item);
  }
  return { ...known, ...visibleValues(machine) };
}

/** The metrics that `readMetrics` fills, under a machine's params. */
export function metricsOf(machine: Machine): Field[] {
  const seats = eachSeat(machine, (seat) => seat);
  const numbered = (names: string[], numbers: number[]) =>
    names.flatMap((name) => numbers.map((number) => `${name}.${number}`));
  return machine.spec.meta.metrics.flatMap(({ name, type, ranged, bySeat }) => {
    const names = ranged
      ? numbered([name], machine.readout(`/metrics/${name}`) as number[])
      : [name];
    return (bySeat ? numbered(names, seats) : names).map((name) => ({ name, type }));
  });
}
