import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Tap } from "../widgets/Tap.tsx";
import { words } from "../words.ts";

/** Closes the dialog, and then does what was asked. */
export type Finish = (then?: () => void) => void;

interface Props {
  name: string;
  onClose(): void;
  body(finish: Finish): ComponentChildren;
}

export function Dialog({ name, onClose, body }: Props) {
  const dialog = useRef<HTMLDialogElement | null>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const finish: Finish = (then) => {
    // Closing it before it is taken off the page gives the focus back.
    dialog.current?.close();
    onClose();
    then?.();
  };
  return (
    <dialog ref={dialog} aria-label={name} onCancel={onClose}>
      {body(finish)}
    </dialog>
  );
}

/** With `onConfirm`, they make the dialog a question. */
export function DialogButtons({ finish, onConfirm }: { finish: Finish; onConfirm?(): void }) {
  return (
    <div class="buttons">
      <Tap data-quiet="" onTap={() => finish()}>
        {onConfirm ? words.cancel : words.close}
      </Tap>
      {onConfirm && (
        <Tap data-confirm="" onTap={() => finish(onConfirm)}>
          {words.confirm}
        </Tap>
      )}
    </div>
  );
}
