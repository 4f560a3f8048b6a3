import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Drawer } from "../drawer/Drawer.tsx";
import { type Action, actionText, NOT_POSSIBLE } from "../kernel.ts";
import { sceneOf } from "../layout/scene.ts";
import { type Choice, stepsOf } from "../layout/steps.ts";
import { useBots } from "../seats/bots.ts";
import { Curtain } from "../seats/Curtain.tsx";
import { NewGame } from "../seats/NewGame.tsx";
import { seatingOf } from "../seats/seating.ts";
import { addressHas } from "../session/address.ts";
import type { Session } from "../session/session.ts";
import { type Table, TableContext } from "../widgets/table.ts";
import { words } from "../words.ts";
import { Dialog, DialogButtons } from "./Dialog.tsx";
import { Header } from "./Header.tsx";
import { Hint, Notice } from "./Notices.tsx";
import { Play } from "./Play.tsx";
import { Result } from "./Result.tsx";

const HINT_MS = 2600;
const CLEAR_PX = 56;
const HINT_MS_A_LETTER = 50;
/** Where keys go on from, the most pressing first. */
const NEXT_STOPS = [
  "[data-again], [data-pass], [data-lift], [data-start]",
  "[data-lit]",
  "[data-action], [data-step]",
];

/** State that lapses when `key` changes. */
function useUntil<T>(key: string | number): [T | null, (value: T | null) => void] {
  const [held, hold] = useState<{ key: string | number; value: T | null }>();
  return [held?.key === key ? held.value : null, (value) => hold({ key, value })];
}

function reasonFor(session: Session, action: string): string | undefined {
  try {
    const reason = session.run.game?.refusal(action);
    return reason && reason !== NOT_POSSIBLE ? reason : undefined;
  } catch {
    // A reason that faults is no reason to stop the game.
    return undefined;
  }
}

/** When the control that had the focus is gone, or a game begins, keys go on in the game. */
function useKeptFocus(epoch: number): void {
  const focused = document.activeElement;
  const owed = useRef({ byKey: false, epoch });
  if (focused !== document.body) owed.current.byKey = !!focused?.matches(".game :focus-visible");
  useLayoutEffect(() => {
    if (!owed.current.byKey || document.querySelector("dialog[open]")) return;
    const next = NEXT_STOPS.map((it) => document.querySelector<HTMLElement>(it)).find(Boolean);
    const isNewGame = owed.current.epoch !== epoch;
    owed.current.epoch = epoch;
    const isLost = isNewGame || document.activeElement === document.body;
    if (isLost || next?.matches("[data-again], [data-pass]")) next?.focus();
  });
}

export function App({ session }: { session: Session }) {
  const { spec, run, epoch } = session;
  const moment = `${epoch} ${session.beat}`;
  const [holder, setHolder] = useUntil<number>(epoch);
  const seating = seatingOf(session, holder);
  const sight = `${moment} ${seating.viewer}`;
  const scene = useMemo(() => sceneOf(session, seating), [sight]);
  const [asking, ask] = useUntil<{ action: string; question: string }>(sight);
  const [hint, explain] = useUntil<string>(sight);
  const [explaining, setExplaining] = useUntil<boolean>(sight);
  const [trail, setTrail] = useUntil<Choice[]>(sight);
  useEffect(() => {
    if (!hint) return;
    const timer = setTimeout(() => explain(null), HINT_MS + HINT_MS_A_LETTER * hint.length);
    return () => clearTimeout(timer);
  }, [hint]);
  useKeptFocus(epoch);
  useBots(session, moment);

  const choice = trail?.at(-1);
  useLayoutEffect(() => {
    if (choice) document.querySelector("[data-lit]")?.scrollIntoView({ block: "nearest" });
  }, [choice]);
  const table: Table = {
    ...scene,
    session,
    seating,
    explain,
    choosing: choice ? { ...choice, steps: stepsOf(spec, choice, scene.picks) } : null,
    // A refusal is the mover's, and may quote its secrets.
    reason: (action) => (scene.legal.size > 0 ? reasonFor(session, action) : undefined),
    choose(action, question, explanation) {
      if (!scene.legal.has(action)) {
        const said = [table.reason(action), explanation].filter(Boolean).join("\n");
        explain(said || words.notNow);
      } else if (question) ask({ action, question });
      else session.click(action);
    },
    narrow(next, anew) {
      if (next.actions.length > 1 || next.confirm) setTrail([...((!anew && trail) || []), next]);
      else session.click(actionText(spec, next.actions[0] as Action));
    },
    back: () => setTrail(trail?.slice(0, -1) ?? null),
  };

  /** A tap on what does nothing else explains it, and while explaining, every tap does. */
  function onTap(event: MouseEvent): void {
    const target = event.target as Element;
    const text = target.closest<HTMLElement>("[data-explain]")?.dataset.explain ?? null;
    // A word on something stands clear of it.
    const top = event.clientY < innerHeight / 2 ? event.clientY + CLEAR_PX : CLEAR_PX;
    (event.currentTarget as HTMLElement).style.setProperty("--hint-top", `${top}px`);
    if (explaining) event.stopPropagation();
    explain(explaining || !target.closest("button, input, select, label") ? text : null);
  }

  let body = <Play onPass={() => setHolder(null)} />;
  if (seating.seats.length === 0) {
    body = (
      <section class="curtain">
        <p>{spec.meta.doc}</p>
        <NewGame session={session} onStart={(it) => session.reset({ ...run.settings, ...it })} />
      </section>
    );
  } else if (seating.viewer === null) {
    body = (
      <>
        <Curtain onLift={setHolder} />
        {run.legal().length === 0 && <Result />}
      </>
    );
  }
  return (
    <TableContext.Provider value={table}>
      <div class="game">
        <Header
          explaining={Boolean(explaining)}
          onExplain={() => {
            setExplaining(!explaining);
            explain(explaining ? null : words.explaining);
          }}
        />
        <main
          data-explaining={explaining ? "" : undefined}
          onClickCapture={onTap}
          onKeyDown={({ key }) => key === "Escape" && table.back()}
        >
          <Notice session={session} />
          {body}
          <Hint text={hint} />
        </main>
        {asking && (
          <Dialog
            name={words.confirm}
            onClose={() => ask(null)}
            body={(finish) => (
              <>
                <p>{asking.question}</p>
                <DialogButtons finish={finish} onConfirm={() => session.click(asking.action)} />
              </>
            )}
          />
        )}
      </div>
      {addressHas("dev") && <Drawer session={session} />}
      <div class="flash" aria-hidden="true" />
    </TableContext.Provider>
  );
}
