import type { ComponentChildren } from "preact";
import type { Item } from "../layout/tree.ts";
import { awaitLongPress, noteClick } from "./clicks.ts";
import { toneOf } from "./Text.tsx";
import { useTable } from "./table.ts";

interface Props {
  item: Item;
  kind: "card" | "chip" | "die" | "cell" | "button";
  /** Makes a plain click take `alt`, and the other gesture `action`. */
  swapped?: boolean;
  /** What a screen reader calls it, where the face does not say. */
  name?: string;
  tabIndex?: number;
  children: ComponentChildren;
}

/**
 * An item of the tree; a button if it has an action. Only a legal action is named in `data-action`.
 * An illegal one stays focusable, so that a tap or a key can ask why.
 */
export function Control({ item, kind, swapped, name, tabIndex, children }: Props) {
  const { legal, choose, reason } = useTable();
  const [main, other] = swapped && item.alt ? [item.alt, item.action] : [item.action, item.alt];
  const first = main ?? other;
  const look = {
    class: `item ${kind}`,
    "data-tone": toneOf(item),
    "data-quiet": item.tone === "neutral" ? "" : undefined,
    "data-covered": item.covered ? "" : undefined,
    "data-selected": item.selected ? "" : undefined,
  };
  if (first === undefined) {
    const label = name ? { role: "img" as const, "aria-label": name } : {};
    return (
      <div {...look} {...label}>
        {children}
      </div>
    );
  }
  const ifLegal = (action?: string) => (action && legal.has(action) ? action : undefined);
  const idle = !ifLegal(main) && !ifLegal(other);
  const take = (action: string) =>
    choose(action, action === (item.action ?? item.alt) ? item.confirm : undefined);
  const takeOther = (event: Event) => {
    event.preventDefault();
    if (other) take(other);
    if (event instanceof MouseEvent) noteClick(event);
  };
  return (
    <button
      {...look}
      type="button"
      data-action={ifLegal(main)}
      data-action-alt={ifLegal(other)}
      aria-disabled={idle || undefined}
      aria-pressed={item.selected}
      aria-label={name}
      title={(idle && reason(first)) || (kind === "cell" && item.text) || undefined}
      tabIndex={tabIndex}
      onClick={(event) => {
        if (other && event.shiftKey) return takeOther(event);
        if (main) take(main);
        noteClick(event);
      }}
      onContextMenu={other ? takeOther : undefined}
      onPointerDown={other ? (event) => awaitLongPress(event, () => take(other)) : undefined}
      onKeyDown={(event) => other && event.shiftKey && event.key === "Enter" && takeOther(event)}
    >
      {children}
    </button>
  );
}
