/** What the page is waiting for: a step of a choice, an answer, another person or a bot. */

import { type Action, actionText } from "../kernel.ts";
import { without } from "../layout/scene.ts";
import { seatName } from "../seats/seating.ts";
import { StepButtons } from "../widgets/Actions.tsx";
import { Tap } from "../widgets/Tap.tsx";
import { type Table, useTable } from "../widgets/table.ts";
import { humanize, words } from "../words.ts";

function Choosing({ choosing }: { choosing: NonNullable<Table["choosing"]> }) {
  const { session, picks, back, choose } = useTable();
  const { actions, steps, confirm } = choosing;
  const [step] = steps;
  const only = actions.length === 1 ? actionText(session.spec, actions[0] as Action) : null;
  const unchosen = new Set([...picks].filter((pick) => !choosing.picks.includes(pick)));
  const buttons = only ? [] : without(steps, unchosen);
  return (
    <div class="choosing">
      {buttons.map((it) => (
        <StepButtons key={`${it.verb.name} ${it.place}`} step={it} />
      ))}
      <div class="buttons">
        <Tap data-quiet="" data-back="" onTap={back}>
          ← {words.back}
        </Tap>
        {only && (
          <Tap data-action={only} onTap={() => choose(only)}>
            {confirm}
          </Tap>
        )}
        {!only && step && buttons.length === 0 && (
          <p class="prompt" role="status">
            {words.chooseNext(humanize(step.verb.args[step.place]?.name ?? "").toLowerCase())}
          </p>
        )}
      </div>
    </div>
  );
}

/** Whose turn it is, in a game with seats. */
function turnText({ session, seating: { seats, people } }: Table): string | null {
  const { game } = session.run;
  const mover = game?.mover ?? null;
  if (mover === null || !session.spec.meta.hasPlayers) return null;
  const name = seatName(session, mover);
  if (seats[mover]) return words.thinking(name);
  return people.length > 1 ? words.toMove(name) : words.yourMove;
}

export function Prompt({ onPass }: { onPass(): void }) {
  const table = useTable();
  const { session, seating, question, choosing, legal } = table;
  if (seating.next !== null) {
    return (
      <div class="buttons">
        <Tap data-pass="" onTap={onPass}>
          {words.passTo(seatName(session, seating.next))} →
        </Tap>
      </div>
    );
  }
  const text = question ?? turnText(table);
  return (
    <>
      {text && (
        <p class="prompt" role="status" data-waits={legal.size === 0 ? "" : undefined}>
          {question && seating.people.length > 1 && `${seatName(session, seating.viewer ?? 0)}: `}
          <span data-question={question ? "" : undefined}>{text}</span>
        </p>
      )}
      {choosing && <Choosing choosing={choosing} />}
    </>
  );
}
