import { Tap } from "../widgets/Tap.tsx";
import { useTable } from "../widgets/table.ts";
import { words } from "../words.ts";
import { sharedText } from "./news.ts";
import { seatName } from "./seating.ts";

/** Stands in place of the table while the phone changes hands, and shows only what all know. */
export function Curtain({ onLift }: { onLift(seat: number): void }) {
  const { session, seating } = useTable();
  const { people, next } = seating;
  const { log, moved, game } = session.run;
  const since = Math.max(...people.map((seat) => moved[seat] ?? 0));
  const told = log.map((line) => (line.step >= since && sharedText(line, people)) || null);
  const isOver = session.run.legal().length === 0;
  const mayLook = next !== null ? [next] : isOver ? people : [];
  const mover = seatName(session, game?.mover ?? 0);
  return (
    <section class="curtain" data-curtain="">
      <span class="icon" aria-hidden="true">
        🙈
      </span>
      {!isOver && <h2>{next === null ? words.thinking(mover) : words.passTo(mover)}</h2>}
      {told.map((text, index) => text && <p key={index}>{text}</p>)}
      <div class="buttons">
        {mayLook.map((seat) => (
          <Tap key={seat} data-lift={seat} onTap={() => onLift(seat)}>
            {words.lift(seatName(session, seat))}
          </Tap>
        ))}
      </div>
    </section>
  );
}
