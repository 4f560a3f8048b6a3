/** Draws the tree: the frame that all widgets share, and each one's body. */

import { useState } from "preact/hooks";
import type { Widget } from "../layout/tree.ts";
import { addressHas } from "../session/address.ts";
import { words } from "../words.ts";
import { Buttons, Leftovers } from "./Actions.tsx";
import { widgetExplanation } from "./explanations.ts";
import { Meter, Stat } from "./Figures.tsx";
import { Grid } from "./Grid.tsx";
import { Log } from "./Log.tsx";
import { shake, unit, useStep } from "./motion.ts";
import { Cards, Dice } from "./Pieces.tsx";
import { Heading, Text, toneOf } from "./Text.tsx";
import { useTable } from "./table.ts";

const PIECES = { cards: Cards, dice: Dice, grid: Grid };
/** A stat with a longer value is a sentence, and takes a whole row. */
const LONGEST_FIGURE = 14;

function Pieces({ widget }: { widget: Widget }) {
  const Body = PIECES[widget.type as keyof typeof PIECES];
  const [chosen, setChosen] = useState(false);
  const modes = [widget.action_label, widget.alt_label];
  const hasSwitch = modes.every(Boolean);
  return (
    <>
      {(hasSwitch || widget.label || widget.icon) && (
        <div class="head">
          <Heading of={widget} />
          {hasSwitch && (
            <div class="switch" title={words.holdForAlt}>
              {modes.map((label, index) => (
                <button
                  key={index}
                  type="button"
                  aria-pressed={chosen === (index === 1)}
                  onClick={() => setChosen(index === 1)}
                >
                  {label}
                </button>
              ))}
            </div>
          )}
        </div>
      )}
      <Body widget={widget} swapped={hasSwitch && chosen} />
    </>
  );
}

function Body({ widget }: { widget: Widget }) {
  const { leftover } = useTable();
  switch (widget.type) {
    case "stat":
      return <Stat widget={widget} />;
    case "meter":
      return <Meter widget={widget} />;
    case "panel":
      return (
        <>
          <Heading of={widget} />
          <Text of={widget} part="text" />
          <Widgets widgets={widget.widgets ?? []} layout={widget.layout} />
        </>
      );
    case "actions":
      return (
        <>
          <Heading of={widget} />
          {widget.items && <Buttons items={widget.items} />}
          {widget === leftover.widget && <Leftovers />}
        </>
      );
    case "log":
      return (
        <>
          {widget.label ? (
            <Heading of={widget} />
          ) : (
            <Heading of={{ ...widget, label: words.log }} />
          )}
          <Log />
        </>
      );
    case "error":
      return <p class="empty">{addressHas("dev") ? `Fault in ${widget.at}` : words.broken}</p>;
    default:
      return <Pieces widget={widget} />;
  }
}

function isFigure({ type }: Widget): boolean {
  return type === "stat" || type === "meter";
}

/** How a panel is drawn: one that only groups has no box, and one with a face shows it large. */
function panelLook({ label, icon, text, tone, layout, widgets = [] }: Widget): string | undefined {
  if (!label && !icon && !text && !tone) return "bare";
  if (!icon || !widgets.every(isFigure)) return undefined;
  return layout === "column" ? "stage" : "portrait";
}

function Frame({ widget }: { widget: Widget }) {
  const { leftover, session } = useTable();
  const frame = useStep<HTMLDivElement, null>(null, (it) => shake(it, unit(widget.shake)));
  const offers =
    widget === leftover.widget
      ? leftover.plain.length + leftover.steps.length
      : widget.items?.length;
  if (widget.type === "actions" && !offers && !widget.label && !widget.icon) return null;
  const isSentence = widget.type === "stat" && String(widget.value).length > LONGEST_FIGURE;
  return (
    <div
      ref={frame}
      class={`widget ${widget.type}-widget`}
      data-look={widget.type === "panel" ? panelLook(widget) : isSentence ? "sentence" : undefined}
      data-tone={toneOf(widget)}
      data-explain={widgetExplanation(session.source.spec, widget)}
      data-told={widget.explain ? "" : undefined}
      style={{ "--glow": unit(widget.glow) }}
    >
      <Body widget={widget} />
    </div>
  );
}

export function Widgets({ widgets, layout }: { widgets: Widget[]; layout?: Widget["layout"] }) {
  if (widgets.length === 0) return null;
  // A widget made by `for` shares its pointer with its siblings.
  const counts = new Map<string, number>();
  const keyOf = ({ at }: Widget): string => {
    counts.set(at, (counts.get(at) ?? 0) + 1);
    return `${at} ${counts.get(at)}`;
  };
  return (
    <div class="flow" data-layout={layout}>
      {widgets.map((widget) => (
        <Frame key={keyOf(widget)} widget={widget} />
      ))}
    </div>
  );
}
