import { addressHas } from "../session/address.ts";
import { noteClick } from "../widgets/clicks.ts";
import { type Table, useTable } from "../widgets/table.ts";
import { words } from "../words.ts";

const CONFETTI = ["red", "yellow", "green", "blue", "purple", "orange"];

function outcome({ session, tree }: Table) {
  const { game, breakage } = session.run;
  if (breakage) {
    const text = addressHas("dev") || session.source.live ? breakage.message : null;
    return { end: "fault", icon: "⚠️", title: words.faulted, text };
  }
  if (!game?.over) return { end: "stuck", icon: "🚧", title: words.stuck, text: null };
  if (game.won) return { end: "won", icon: "🏆", title: words.won, text: tree.won };
  return { end: "lost", icon: "🏁", title: words.lost, text: tree.lost };
}

/** The end of a run. It leaves the last position in sight. */
export function Result() {
  const table = useTable();
  const { end, icon, title, text } = outcome(table);
  return (
    <div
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
      <button
        type="button"
        class="item button"
        data-again=""
        onClick={(event) => {
          table.session.playAgain();
          noteClick(event);
        }}
      >
        {words.again}
      </button>
    </div>
  );
}
