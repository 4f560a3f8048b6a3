import type { ComponentChildren } from "preact";
import { noteClick } from "./clicks.ts";

interface Props {
  onTap(): void;
  class?: string;
  title?: string;
  children: ComponentChildren;
}

/** One of the page's own buttons. */
export function Tap({ onTap, ...rest }: Props) {
  return (
    <button
      type="button"
      class="item button"
      {...rest}
      onClick={(event) => {
        onTap();
        noteClick(event);
      }}
    />
  );
}
