import type { ComponentChildren } from "preact";
import { type Action, actionText } from "../kernel.ts";
import { joined, type Option, optionsFor, picksOf } from "../layout/steps.ts";
import type { Item } from "../layout/tree.ts";
import { words } from "../words.ts";
import { awaitLongPress, noteClick } from "./clicks.ts";
import { explanationOf } from "./explanations.ts";
import { toneOf } from "./Text.tsx";
import { type Table, useTable } from "./table.ts";

interface Props {
  item: Item;
  kind: "card" | "chip" | "die" | "cell" | "button";
  /** Makes a plain click take `alt`, and the other gesture `action`. */
  swapped?: boolean;
  /** What a screen reader calls it, where the face does not say. */
  name?: string;
  tabIndex?: number;
  /** What it chooses, on a button that the page made for a step. */
  option?: Option;
  children: ComponentChildren;
}

/** What a tap would choose as a step: the next one if it can, and else a new beginning. */
function stepOf({ choosing, steps, legal }: Table, item: Item, option?: Option) {
  const isChosen = picksOf(item).some((pick) => choosing?.picks.includes(pick));
  if (option) {
    const anew = option.picks.length === 1;
    return { options: [option], anew, isChosen: anew && isChosen };
  }
  const next = choosing && choosing.actions.length > 1 ? optionsFor(item, choosing.steps) : [];
  // An item that was just chosen would otherwise answer the question of which verb it is for.
  const onward = next.filter(({ picks }) => new Set(picks).size === picks.length);
  if (onward.length > 0) return { options: onward, anew: false, isChosen };
  const begins = !isChosen && !legal.has(item.action ?? "");
  return { options: begins ? optionsFor(item, steps) : [], anew: true, isChosen };
}

/**
 * An item of the tree; a button if it has an action or a pick. Only a legal action is named in
 * `data-action`. An illegal one stays focusable, so that a tap or a key can ask why.
 */
export function Control({ item, kind, swapped, name, tabIndex, option, children }: Props) {
  const table = useTable();
  const { legal, reason, session } = table;
  const [main, other] = swapped && item.alt ? [item.alt, item.action] : [item.action, item.alt];
  const first = main ?? other;
  const { options, anew, isChosen } = stepOf(table, item, option);
  const selected = isChosen || item.selected;
  const look = {
    class: `item ${kind}`,
    "data-tone": toneOf(item),
    "data-quiet": item.tone === "neutral" ? "" : undefined,
    "data-covered": item.covered ? "" : undefined,
    "data-selected": selected ? "" : undefined,
    "data-explain": explanationOf(item),
  };
  if (first === undefined && item.pick === undefined && !option) {
    const label = name ? { role: "img" as const, "aria-label": name } : {};
    return (
      <div {...look} {...label}>
        {children}
      </div>
    );
  }
  const confirm = (!item.action && item.confirm) || (anew ? undefined : table.choosing?.confirm);
  const choice = options.length > 0 ? joined(options, confirm) : null;
  const text = (action?: Action, length?: number) =>
    actionText(session.spec, action?.slice(0, length) as Action);
  const ends = choice?.actions.length === 1 && !choice.confirm;
  const ifLegal = (action?: string) => (action && legal.has(action) ? action : undefined);
  const action = ends ? text(choice.actions[0]) : choice || isChosen ? undefined : ifLegal(main);
  const leadsTo = ends ? [] : options.map(({ actions, place }) => text(actions[0], place + 2));
  const idle = !action && !choice && !isChosen && !ifLegal(other);
  const take = (it: string) =>
    table.choose(it, it === (item.action ?? item.alt) ? item.confirm : undefined, item.explain);
  const tap = () => {
    if (choice) table.narrow(choice, anew);
    else if (isChosen) table.back();
    else if (main) take(main);
    else if (idle) table.explain(item.explain ?? words.notNow);
  };
  const hold = other
    ? () => take(other)
    : item.explain && (() => table.explain(item.explain ?? ""));
  const takeOther = (event: Event) => {
    event.preventDefault();
    if (hold) hold();
    if (event instanceof MouseEvent) noteClick(event);
  };
  return (
    <button
      {...look}
      type="button"
      data-action={action}
      data-action-alt={ifLegal(other)}
      data-step={leadsTo.join("|") || undefined}
      data-lit={(table.choosing ? !anew : table.question && !idle) ? "" : undefined}
      data-still={idle && first === undefined && kind !== "button" ? "" : undefined}
      aria-disabled={idle || undefined}
      aria-pressed={selected}
      aria-label={name}
      title={(idle && first && reason(first)) || (kind === "cell" && item.text) || item.explain}
      tabIndex={tabIndex}
      onClick={(event) => {
        if (other && event.shiftKey) return takeOther(event);
        tap();
        noteClick(event);
      }}
      onContextMenu={hold ? takeOther : undefined}
      onPointerDown={hold ? (event) => awaitLongPress(event, hold) : undefined}
      onKeyDown={(event) => hold && event.shiftKey && event.key === "Enter" && takeOther(event)}
    >
      {children}
    </button>
  );
}
