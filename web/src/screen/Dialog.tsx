import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { noteClick } from "../widgets/clicks.ts";
import { words } from "../words.ts";

interface Props {
  name: string;
  onClose(): void;
  /** Makes the dialog a question. */
  onConfirm?(): void;
  children: ComponentChildren;
}

export function Dialog({ name, onClose, onConfirm, children }: Props) {
  const dialog = useRef<HTMLDialogElement | null>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const finish = (event: MouseEvent, then?: () => void) => {
    // Closing it before it is taken off the page gives the focus back.
    dialog.current?.close();
    onClose();
    then?.();
    noteClick(event);
  };
  return (
    <dialog ref={dialog} aria-label={name} onCancel={onClose}>
      {children}
      <div class="buttons">
        <button type="button" class="item button" data-quiet="" onClick={(event) => finish(event)}>
          {onConfirm ? words.cancel : words.close}
        </button>
        {onConfirm && (
          <button
            type="button"
            class="item button"
            data-confirm=""
            onClick={(event) => finish(event, onConfirm)}
          >
            {words.confirm}
          </button>
        )}
      </div>
    </dialog>
  );
}
