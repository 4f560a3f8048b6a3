import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Drawer } from "../drawer/Drawer.tsx";
import { NOT_POSSIBLE } from "../kernel.ts";
import { sceneOf } from "../layout/scene.ts";
import { everyWidget, type Tree } from "../layout/tree.ts";
import { addressHas } from "../session/address.ts";
import type { Session } from "../session/session.ts";
import { noteClick } from "../widgets/clicks.ts";
import { type Table, TableContext } from "../widgets/table.ts";
import { Widgets } from "../widgets/Widgets.tsx";
import { words } from "../words.ts";
import { Dialog } from "./Dialog.tsx";
import { Hint, Notice } from "./Notices.tsx";
import { Result } from "./Result.tsx";
import { Ticker } from "./Ticker.tsx";

const HINT_MS = 2600;

/** Something laid over the page, which lapses when the run moves on. */
interface Overlay {
  moment: string;
  text: string;
  onConfirm?(): void;
}

function reasonFor(session: Session, action: string): string | undefined {
  const { game, breakage } = session.run;
  if (!game || game.over || breakage) return undefined;
  try {
    const reason = game.refusal(action);
    return reason && reason !== NOT_POSSIBLE ? reason : undefined;
  } catch {
    // A reason that faults is no reason to stop the game.
    return undefined;
  }
}

function helpText({ help, widgets }: Tree): string {
  const hasAlt = everyWidget(widgets).some(({ items }) => items?.some((item) => item.alt));
  return [help, hasAlt && words.holdForAlt].filter(Boolean).join("\n\n");
}

/** When the control that had the focus is gone, keys go on from the next thing to do. */
function useKeptFocus(): void {
  const focused = document.activeElement;
  const byKey = focused?.matches("main :focus-visible, dialog :focus-visible");
  useLayoutEffect(() => {
    if (!byKey || document.querySelector("dialog")) return;
    const next = document.querySelector<HTMLElement>("[data-action], [data-again]");
    if (document.activeElement === document.body || next?.matches("[data-again]")) next?.focus();
  });
}

export function App({ session }: { session: Session }) {
  const moment = `${session.epoch} ${session.beat}`;
  const scene = useMemo(() => sceneOf(session), [moment]);
  const [dialog, setDialog] = useState<Overlay | null>(null);
  const [hint, setHint] = useState<Overlay | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setHint(null), HINT_MS);
    return () => clearTimeout(timer);
  }, [hint]);
  useKeptFocus();

  const table: Table = {
    ...scene,
    session,
    reason: (action) => reasonFor(session, action),
    choose(action, question) {
      if (!scene.legal.has(action)) setHint({ moment, text: table.reason(action) ?? words.notNow });
      else if (!question) session.click(action);
      else setDialog({ moment, text: question, onConfirm: () => session.click(action) });
    },
  };
  const { tree } = scene;
  const help = helpText(tree);
  const logs = tree.widgets.filter(({ type }) => type === "log");
  const restart = () =>
    setDialog({ moment, text: words.restartAsk, onConfirm: () => session.playAgain() });
  const tool = (label: string, sign: string, open: () => void) => (
    <button
      type="button"
      class="tool"
      aria-label={label}
      title={label}
      onClick={(event) => {
        open();
        noteClick(event);
      }}
    >
      <span aria-hidden="true">{sign}</span>
    </button>
  );

  return (
    <TableContext.Provider value={table}>
      <div class="game" data-side={logs.length > 0 ? "" : undefined}>
        <header>
          <h1>
            {tree.icon && <span aria-hidden="true">{tree.icon} </span>}
            {session.spec.meta.title}
          </h1>
          {help && tool(words.help, "?", () => setDialog({ moment, text: help }))}
          {tool(words.restart, "↻", restart)}
        </header>
        <main>
          <Notice session={session} />
          <div class="play">
            <Ticker />
            <Widgets widgets={tree.widgets.filter(({ type }) => type !== "log")} />
          </div>
          <Widgets widgets={logs} />
          <Hint text={hint?.moment === moment ? hint.text : null} />
        </main>
        {scene.legal.size === 0 && <Result />}
      </div>
      {addressHas("dev") && <Drawer session={session} />}
      <div class="flash" aria-hidden="true" />
      {dialog?.moment === moment && (
        <Dialog
          name={dialog.onConfirm ? words.confirm : words.help}
          onClose={() => setDialog(null)}
          onConfirm={dialog.onConfirm}
        >
          {!dialog.onConfirm && <h2>{words.help}</h2>}
          <p>{dialog.text}</p>
        </Dialog>
      )}
    </TableContext.Provider>
  );
}
