/** The title and the page's tools, with the dialogs that they open. */

import { useState } from "preact/hooks";
import { everyWidget } from "../layout/tree.ts";
import { hasChoices, NewGame } from "../seats/NewGame.tsx";
import { Tap } from "../widgets/Tap.tsx";
import { useTable } from "../widgets/table.ts";
import { words } from "../words.ts";
import { Dialog, DialogButtons, type Finish } from "./Dialog.tsx";
import { Files } from "./Files.tsx";

function Help({ finish }: { finish: Finish }) {
  const { tree, session } = useTable();
  const widgets = everyWidget(tree.widgets);
  const hasAlt = widgets.some(({ items }) => items?.some((item) => item.alt));
  const terms = new Map(widgets.flatMap((it) => (it.explain ? [[it.explain, it] as const] : [])));
  return (
    <>
      <h2>{words.help}</h2>
      {[tree.help ?? session.spec.meta.doc, hasAlt && words.holdForAlt].map(
        (text, index) => text && <p key={index}>{text}</p>,
      )}
      {[...terms].map(([text, { icon, label }]) => (
        <p key={text} class="term">
          <b>
            {icon} {label}
          </b>{" "}
          {text}
        </p>
      ))}
      <DialogButtons finish={finish} />
    </>
  );
}

export function Restart({ onClose }: { onClose(): void }) {
  const { session } = useTable();
  const { run } = session;
  const body = (finish: Finish) =>
    hasChoices(session) ? (
      <>
        <h2>{words.restart}</h2>
        {run.steps > 0 && run.legal().length > 0 && <p>{words.restartAsk}</p>}
        <NewGame
          session={session}
          onCancel={() => finish()}
          onStart={(choice) => finish(() => session.playAgain(choice))}
        />
      </>
    ) : (
      <>
        <p>{words.restartAsk}</p>
        <DialogButtons finish={finish} onConfirm={() => session.playAgain()} />
      </>
    );
  return <Dialog name={words.restart} onClose={onClose} body={body} />;
}

export function FilesDialog({ onClose }: { onClose(): void }) {
  const { session } = useTable();
  const body = (finish: Finish) => (
    <>
      <h2>{words.menu}</h2>
      <Files session={session} onOpened={() => finish()} />
      <DialogButtons finish={finish} />
    </>
  );
  return <Dialog name={words.menu} onClose={onClose} body={body} />;
}

interface Props {
  explaining: boolean;
  onExplain(): void;
}

export function Header({ explaining, onExplain }: Props) {
  const { session, tree, seating } = useTable();
  const [open, setOpen] = useState<"help" | "menu" | "restart" | null>(null);
  const close = () => setOpen(null);
  const icon = session.source.spec.view?.icon;
  const tool = (label: string, sign: string, onTap: () => void, pressed?: boolean) => (
    <Tap class="tool" aria-label={label} aria-pressed={pressed} title={label} onTap={onTap}>
      <span aria-hidden="true">{sign}</span>
    </Tap>
  );
  return (
    <header>
      <h1>
        {icon && <span aria-hidden="true">{icon} </span>}
        {session.spec.meta.title}
      </h1>
      {(tree.help || session.spec.meta.doc) && tool(words.help, "?", () => setOpen("help"))}
      {seating.viewer !== null && tool(words.explain, "i", onExplain, explaining)}
      {tool(words.restart, "↻", () => setOpen("restart"))}
      {tool(words.menu, "⋯", () => setOpen("menu"))}
      {open === "help" && (
        <Dialog name={words.help} onClose={close} body={(finish) => <Help finish={finish} />} />
      )}
      {open === "menu" && <FilesDialog onClose={close} />}
      {open === "restart" && <Restart onClose={close} />}
    </header>
  );
}
