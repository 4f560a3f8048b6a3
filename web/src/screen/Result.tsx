import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { hasChoices } from "../seats/NewGame.tsx";
import { seatName } from "../seats/seating.ts";
import { addressHas } from "../session/address.ts";
import { errorText } from "../session/places.ts";
import type { Session } from "../session/session.ts";
import { Tap } from "../widgets/Tap.tsx";
import { type Table, useTable } from "../widgets/table.ts";
import { humanize, words } from "../words.ts";
import { FilesDialog, Restart } from "./Header.tsx";

const CONFETTI = ["red", "yellow", "green", "blue", "purple", "orange"];

function goalText({ run, source }: Session): string | undefined {
  const id = run.witness()?._goal;
  const goal = source.spec.goals?.find((it) => it.id === id);
  return goal && (goal.doc ?? humanize(goal.id.replace(/[-.]/g, " ")));
}

function outcome({ session, tree, seating: { viewer, people } }: Table) {
  const { game, breakage } = session.run;
  if (breakage) {
    const isDesigner = addressHas("dev") || session.source.live;
    const text = isDesigner ? errorText(session.source, breakage) : null;
    return { end: "fault", icon: "⚠️", title: words.faulted, text };
  }
  if (!game?.over) return { end: "stuck", icon: "🚧", title: words.stuck, text: null };
  const { winners } = game;
  const won = winners.some((seat) => people.length === 0 || people.includes(seat));
  const text = (winners.includes(viewer ?? 0) ? tree.won : tree.lost) ?? goalText(session);
  let title = won ? words.won : words.lost;
  const isYoursAlone = won && people.length === 1 && winners.length === 1;
  if (game.seats > 1 && !isYoursAlone) {
    const names = winners.map((seat) => seatName(session, seat));
    title = names.length > 0 ? words.wins(names) : words.drawn;
  }
  return { end: won ? "won" : "lost", icon: won ? "🏆" : "🏁", title, text };
}

/** The end of a run. It stands below the last position, and covers none of it. */
export function Result() {
  const table = useTable();
  const [open, setOpen] = useState<"restart" | "files" | null>(null);
  const { end, icon, title, text } = outcome(table);
  const card = useRef<HTMLDivElement | null>(null);
  useLayoutEffect(() => card.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <div
      ref={card}
      class="result"
      role="alert"
      data-end={end}
      data-tone={end === "won" ? "reward" : undefined}
    >
      {end === "won" && (
        <div class="confetti" aria-hidden="true">
          {[...CONFETTI, ...CONFETTI, ...CONFETTI].map((tone, index) => (
            <i key={index} data-tone={tone} style={{ "--n": index, "--far": (index * 7) % 5 }} />
          ))}
        </div>
      )}
      <span class="icon" aria-hidden="true">
        {icon}
      </span>
      <div>
        <h2>{title}</h2>
        {text && <p>{text}</p>}
      </div>
      <div class="buttons">
        <Tap data-again="" onTap={() => table.session.playAgain()}>
          {words.again}
        </Tap>
        {hasChoices(table.session) && (
          <Tap data-quiet="" onTap={() => setOpen("restart")}>
            {words.otherGame}
          </Tap>
        )}
        <Tap data-quiet="" onTap={() => setOpen("files")}>
          {words.sendBack}
        </Tap>
      </div>
      {open === "restart" && <Restart onClose={() => setOpen(null)} />}
      {open === "files" && <FilesDialog onClose={() => setOpen(null)} />}
    </div>
  );
}
