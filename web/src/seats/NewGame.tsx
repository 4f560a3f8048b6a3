/** The choices before a game: a preset, and who takes each seat. */

import { useMemo, useState } from "preact/hooks";
import { Game } from "../kernel.ts";
import type { Session } from "../session/session.ts";
import type { Settings } from "../session/slot.ts";
import type { Offer } from "../source.ts";
import { Tap } from "../widgets/Tap.tsx";
import { words } from "../words.ts";
import { botName, botsOf, usualBot } from "./bots.ts";
import { seatName } from "./seating.ts";

function seatCount({ spec }: Session, settings: Partial<Settings>): number {
  try {
    return spec.meta.hasPlayers ? new Game(spec, settings).seats : 0;
  } catch {
    // Its setup faults, and the game will say so once it is begun.
    return 0;
  }
}

/** The view's presets, or else one for each number of seats. */
function offersOf(session: Session): Offer[] {
  const written = session.source.spec.view?.presets;
  if (written || !session.spec.meta.hasPlayers) return written ?? [];
  const names = session.spec.meta.presets.map(({ name }) => name);
  const byCount = new Map<number, string | undefined>();
  for (const preset of [session.run.settings.preset, undefined, ...names]) {
    const count = seatCount(session, { preset });
    if (count > 0 && !byCount.has(count)) byCount.set(count, preset);
  }
  return [...byCount]
    .sort(([a], [b]) => a - b)
    .map(([count, preset]) => ({ preset, label: words.players(count) }));
}

export function hasChoices({ spec, source }: Session): boolean {
  return spec.meta.hasPlayers || Boolean(source.spec.view?.presets?.length);
}

interface Props {
  session: Session;
  onStart(choice: Partial<Settings>): void;
  onCancel?(): void;
}

export function NewGame({ session, onStart, onCancel }: Props) {
  const { meta } = session.spec;
  const { settings } = session.run;
  const offers = useMemo(() => offersOf(session), []);
  const [preset, setPreset] = useState(settings.preset);
  const [given, setGiven] = useState(settings.seats ?? session.source.seats ?? [null]);
  const params = preset === settings.preset ? settings.params : undefined;
  const count = useMemo(() => seatCount(session, { preset, params }), [preset]);
  const seats = Array.from({ length: count }, (_, seat) =>
    seat < given.length ? (given[seat] ?? null) : usualBot(meta),
  );
  const bots = [...new Set([...botsOf(meta), ...given.flatMap((bot) => bot ?? [])])];
  const give = (seat: number, bot: string) =>
    setGiven(seats.map((old, place) => (place === seat ? bot || null : old)));
  return (
    <div class="new-game">
      {offers.length > 1 && (
        <div class="offers" role="radiogroup" aria-label={words.restart}>
          {offers.map((offer, index) => (
            <label key={index} data-preset={offer.preset ?? ""}>
              <input
                type="radio"
                name={onCancel ? "next-preset" : "preset"}
                checked={offer.preset === preset}
                onChange={() => setPreset(offer.preset)}
              />
              <b>{offer.label}</b>
              {offer.text && <small>{offer.text}</small>}
            </label>
          ))}
        </div>
      )}
      {seats.map((bot, seat) => (
        <label key={seat} class="seat">
          <b>{seatName(session, seat)}</b>
          <select
            data-seat-choice={seat}
            value={bot ?? ""}
            onChange={(event) => give(seat, event.currentTarget.value)}
          >
            <option value="">{words.person}</option>
            {bots.map((name) => (
              <option key={name} value={name}>
                {botName(name)}
              </option>
            ))}
          </select>
        </label>
      ))}
      <div class="buttons">
        {onCancel && (
          <Tap data-quiet="" onTap={onCancel}>
            {words.cancel}
          </Tap>
        )}
        <Tap
          data-start=""
          data-confirm={onCancel ? "" : undefined}
          onTap={() => onStart({ preset, params, seats: count > 0 ? seats : undefined })}
        >
          {words.start}
        </Tap>
      </div>
    </div>
  );
}
